"""Runs examples/medallion by its own command, three times, and keeps what each run left. See `make test-medallion`."""

import os
import subprocess
import sys
from dataclasses import dataclass

import boto3
import pytest
from harness import ROOT, Sql, connect, free_port, isolate_environment

EXAMPLE = ROOT / "examples" / "medallion"
BUCKET = "coldstore"
TABLES = ("bronze.readings", "silver.readings", "gold.daily_temperatures")


def pytest_configure():
    isolate_environment()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Compiling Airflow and dbt each time would double a run.


@dataclass
class Run:
    """A run's output, and the lake after it."""

    output: str
    objects: dict
    raw_files: dict
    rows: dict
    versions: dict


@dataclass
class Example:
    url: str
    three_days: Run
    five_days: Run
    repeated: Run


def observe(url, output):
    w = connect(url)
    sql = Sql(w, next(iter(w.warehouses.list())).id, "coldstore.default")
    keys = {"aws_access_key_id": "any", "aws_secret_access_key": "any"}
    files = list(boto3.resource("s3", endpoint_url=url, region_name="us-east-1", **keys).Bucket(BUCKET).objects.all())
    return Run(
        output,
        objects={file.key: (file.e_tag, file.last_modified) for file in files},
        raw_files={file.key: file.get()["Body"].read().decode() for file in files if file.key.startswith("raw/")},
        rows={table: sql(f"SELECT * FROM {table} ORDER BY ALL") for table in TABLES},
        versions={table: int(sql(f"DESCRIBE HISTORY {table} LIMIT 1")[0][0]) for table in TABLES},
    )


def output_until_serving(process):
    output = ""
    for line in process.stdout:
        output += line
        if "Ctrl-C" in line:
            return output
    pytest.fail(f"The example ended early:\n{output}", pytrace=False)


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The first run finds no Tarn and starts one, which the later runs use."""
    url = f"http://127.0.0.1:{free_port()}"
    command = [sys.executable, EXAMPLE / "run.py", "--url", url, "--state", tmp_path_factory.mktemp("state")]
    captured = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}

    def run_again():
        done = subprocess.run(command, **captured)
        assert done.returncode == 0, done.stdout
        return observe(url, done.stdout)

    with subprocess.Popen([*command, "--days", "3"], **captured) as first:
        try:
            yield Example(url, observe(url, output_until_serving(first)), run_again(), run_again())
        finally:
            first.terminate()
    assert first.returncode == 0
