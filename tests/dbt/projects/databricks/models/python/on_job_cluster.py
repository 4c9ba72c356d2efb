def model(dbt, session):
    dbt.config(
        materialized="incremental",
        unique_key="id",
        submission_method="job_cluster",
        job_cluster_config={"spark_version": "16.4.x-scala2.12", "node_type_id": "m5d.large", "num_workers": 1},
    )
    orders = dbt.ref("orders").select("id", "item", "amount")
    return orders.where("id != 3") if dbt.is_incremental else orders
