"""From raw files to gold. Every task can be run again, and then changes nothing."""

from pathlib import Path

from airflow.providers.databricks.operators.databricks_sql import DatabricksSqlOperator
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Param, chain

PROJECT = Path(__file__).resolve().parents[1]


def shell(task_id: str, command: str) -> BashOperator:
    """Airflow, dbt and the steps pin different libraries, so each has a Python of its own."""
    return BashOperator(task_id=task_id, bash_command=command, cwd=str(PROJECT))


# One run at a time, since two could both take a file for new.
with DAG("medallion", params={"days": Param(5, type="integer", minimum=1)}, max_active_runs=1):
    chain(
        shell("land", '"$STEPS_PYTHON" steps/land.py {{ params.days }}'),
        shell("bronze", '"$STEPS_PYTHON" steps/bronze.py'),
        DatabricksSqlOperator(
            task_id="register_bronze",
            sql=[
                "CREATE CATALOG IF NOT EXISTS coldstore",
                "CREATE SCHEMA IF NOT EXISTS coldstore.bronze",
                "CREATE TABLE IF NOT EXISTS coldstore.bronze.readings LOCATION 's3://coldstore/bronze/readings'",
            ],
        ),
        shell("silver_and_gold", '"$DBT_PYTHON" -W ignore:::runpy -m dbt.cli.main build --project-dir dbt'),
        shell("report", '"$STEPS_PYTHON" steps/report.py'),
    )
