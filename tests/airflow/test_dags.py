"""The DAGs of dags/orders.py, under `airflow dags test`."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from databricks.sdk.service.jobs import JobParameterDefinition
from databricks.sdk.service.workspace import ImportFormat
from harness import Sql

FILES = {"a.csv": "id,item,amount\n1,tea,2.50\n2,oats,4\n", "b.csv": "id,item,amount\n3,tea,1.25\n", "notes.txt": "x"}
SCRIPTS = {
    "total": "CREATE TABLE main.shop.totals AS SELECT item, sum(amount) AS amount FROM main.shop.orders GROUP BY item",
    "deferred": "INSERT INTO main.shop.stamps VALUES ('deferred')",
    "broken": "SELECT 1 / 0",
}


def airflow(*arguments, warehouse_id=""):
    env = os.environ | {
        "DATABRICKS_WAREHOUSE_ID": warehouse_id,
        "AIRFLOW__CORE__DAGS_FOLDER": str(Path(__file__).parent / "dags"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "PYTHONDONTWRITEBYTECODE": "",  # Compiling Airflow for each command would take longer than the DAG.
    }
    command = [sys.executable, "-m", "airflow", *arguments]
    return subprocess.run(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.fixture(scope="module")
def run_dag(w):
    migrated = airflow("db", "migrate")
    assert migrated.returncode == 0, migrated.stdout
    warehouse_id = w.warehouses.create(name="For Airflow", cluster_size="2X-Small").response.id
    for name, text in SCRIPTS.items():
        w.workspace.upload(f"/Shared/{name}.sql", text.encode(), format=ImportFormat.RAW)

    def run(dag, **conf):
        return airflow("dags", "test", dag, "2026-03-01", "--conf", json.dumps(conf), warehouse_id=warehouse_id)

    return run


def test_a_dag_loads_totals_and_reports(run_dag, w, j, tmp_path):
    sql = Sql(w, j.warehouse_id, "main.default")
    for text in ("CREATE SCHEMA shop", "CREATE VOLUME shop.landing", "CREATE TABLE shop.stamps (stamp STRING)"):
        sql(text)
    for name, text in FILES.items():
        w.files.upload(f"/Volumes/main/shop/landing/{name}", io.BytesIO(text.encode()))
    stamp = j.sql("stamp", "INSERT INTO main.shop.stamps VALUES (:day)")
    w.jobs.create(name="stamp", tasks=[stamp], parameters=[JobParameterDefinition("day", "never")])

    done = run_dag("orders", report=str(tmp_path / "report.csv"))
    assert done.returncode == 0, done.stdout

    report = (tmp_path / "report.csv").read_text().splitlines()
    assert report == ["item,amount", "baker's rye,1.00", "oats,4.00", "tea,3.75"]
    assert sql("SELECT * FROM shop.stamps ORDER BY 1") == [["2026-03-01"], ["deferred"], ["stated"]]
    copies = [query for query in w.query_history.list().res if query.query_text.startswith("COPY INTO")]
    tasks = [tag.value for query in copies for tag in query.query_tags if tag.key == "airflow_task_id"]
    assert sorted(tasks) == ["copy", "copy_again"]


def test_a_failed_dag_shows_the_causes(run_dag):
    done = run_dag("broken")
    assert done.returncode != 0
    assert "TABLE_OR_VIEW_NOT_FOUND" in done.stdout
    assert "DIVIDE_BY_ZERO" in done.stdout
