def model(dbt, session):
    dbt.config(materialized="table", submission_method="workflow_job", partition_by="item")
    return dbt.ref("orders").select("id", "item", "amount")
