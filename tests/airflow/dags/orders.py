"""Loads files, totals them and reports, with each kind of operator. test_dags.py prepares what it reads."""

import os

from airflow.providers.databricks.operators.databricks import (
    DatabricksRunNowOperator,
    DatabricksSQLStatementsOperator,
    DatabricksSubmitRunOperator,
)
from airflow.providers.databricks.operators.databricks_sql import DatabricksCopyIntoOperator, DatabricksSqlOperator
from airflow.providers.databricks.sensors.databricks_partition import DatabricksPartitionSensor
from airflow.providers.databricks.sensors.databricks_sql import DatabricksSqlSensor
from airflow.sdk import DAG, chain

WAREHOUSE_ID = os.environ["DATABRICKS_WAREHOUSE_ID"]
IN_SHOP = {"catalog": "main", "schema": "shop"}
AT_ONCE = {"sql_warehouse_name": "For Airflow", "timeout": 0, **IN_SHOP}
QUICK = {"polling_period_seconds": 1}


def submit(task_id, file, **options):
    task = {"file": {"path": file, "source": "WORKSPACE"}, "warehouse_id": WAREHOUSE_ID}
    tasks = [{"task_key": task_id, "sql_task": task}]
    return DatabricksSubmitRunOperator(task_id=task_id, tasks=tasks, **QUICK, **options)


def copy(task_id):
    return DatabricksCopyIntoOperator(
        task_id=task_id,
        table_name="orders",
        file_location="/Volumes/main/shop/landing",
        file_format="CSV",
        pattern="*.csv",
        expression_list="CAST(id AS INT) AS id, item, CAST(amount AS DECIMAL(8,2)) AS amount",
        format_options={"header": "true"},
        **IN_SHOP,
    )


with DAG("orders"):
    chain(
        DatabricksSqlOperator(
            task_id="create",
            sql=[
                "CREATE TABLE orders (id INT, item STRING, amount DECIMAL(8,2)) PARTITIONED BY (item)",
                "INSERT INTO orders VALUES (0, :item, 1)",
            ],
            parameters={"item": "baker's rye"},
            **IN_SHOP,
        ),
        copy("copy"),
        copy("copy_again"),
        DatabricksSqlSensor(task_id="has_rows", sql="SELECT 1 FROM orders WHERE id = 3", **AT_ONCE),
        DatabricksPartitionSensor(task_id="has_tea", table_name="orders", partitions={"item": "tea"}, **AT_ONCE),
        submit("total", "/Shared/total.sql"),
        DatabricksRunNowOperator(task_id="stamp", job_name="stamp", job_parameters={"day": "{{ ds }}"}, **QUICK),
        submit("deferred", "/Shared/deferred.sql", deferrable=True),
        DatabricksSQLStatementsOperator(
            task_id="stated",
            statement="INSERT INTO stamps VALUES ('stated')",
            warehouse_id=WAREHOUSE_ID,
            deferrable=True,
            **IN_SHOP,
            **QUICK,
        ),
        DatabricksSqlOperator(
            task_id="report",
            sql="SELECT * FROM totals ORDER BY item",
            sql_endpoint_name="For Airflow",
            output_path="{{ dag_run.conf.report }}",
            **IN_SHOP,
        ),
    )

with DAG("broken"):
    DatabricksSqlOperator(task_id="query", sql="SELECT * FROM absent")
    submit("run", "/Shared/broken.sql")
