"""A job's dbt_task, run by the real dbt. tests/sdk/test_dbt_task.py has what a stand-in for dbt can show."""

import io
import json
import sys
import tarfile
from pathlib import Path

import requests
from databricks.sdk.service import jobs, workspace
from dbt_harness import PROJECTS
from harness import Sql, connect, running


def upload(w, project, folder):
    for file in filter(Path.is_file, project.rglob("*")):
        path = Path(folder) / file.relative_to(project)
        w.workspace.mkdirs(str(path.parent))
        w.workspace.upload(str(path), file.read_bytes(), format=workspace.ImportFormat.AUTO)


def test_a_job_builds_a_project_of_the_workspace(tmp_path):
    program = tmp_path / "dbt"  # The environment's own script stops working if the repository is moved.
    program.write_text(f"#!{sys.executable}\nfrom dbt.cli.main import cli\ncli()")
    program.chmod(0o755)
    with running(tmp_path, "--dbt", str(program)) as server:
        w = connect(server.url)
        warehouse_id = next(iter(w.warehouses.list())).id
        upload(w, PROJECTS / "databricks", "/Shared/shop")
        w.catalogs.create("nightly")
        command = "dbt build --select orders {{job.parameters.model}} --indirect-selection empty"
        task = jobs.DbtTask(
            [command],
            project_directory="/Workspace/Shared/shop",
            warehouse_id=warehouse_id,
            catalog="nightly",
            schema="shop",
        )
        parameters = [jobs.JobParameterDefinition("model", "dearest")]
        job = w.jobs.create(tasks=[jobs.Task("build", dbt_task=task)], parameters=parameters)

        run = w.jobs.run_now(job.job_id).result()
        output = w.jobs.get_run_output(run.tasks[0].run_id)
        assert run.state.result_state == jobs.RunResultState.SUCCESS, output.logs
        assert Sql(w, warehouse_id, "nightly.shop")("SELECT * FROM dearest") == [["6.00"]]
        assert "target='databricks_cluster'" in output.logs

        packed = requests.get(output.dbt_output.artifacts_link, timeout=60).content
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            assert {"logs/dbt.log", "target/manifest.json"} <= set(archive.getnames())
            results = json.load(archive.extractfile("target/run_results.json"))["results"]
        assert [result["unique_id"] for result in results] == ["seed.shop.orders", "model.shop.dearest"]
        assert "/Shared/shop/target" not in [entry.path for entry in w.workspace.list("/Shared/shop")]
