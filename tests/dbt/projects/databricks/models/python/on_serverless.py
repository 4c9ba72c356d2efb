def model(dbt, session):
    dbt.config(materialized="table", submission_method="serverless_cluster")
    return dbt.ref("orders").select("id", "item", "amount")
