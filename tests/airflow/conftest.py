"""Fixtures that drive Tarn through Airflow's unmodified Databricks provider. Run them with `make test-airflow`."""

import os
import shlex
import tempfile

import pytest
from harness import connect, isolate_environment, running, settings
from job_tools import Jobs


def pytest_configure(config):
    """Airflow reads its settings when it is imported, which the test modules do."""
    isolate_environment()
    for name in [name for name in os.environ if name.startswith(("AIRFLOW", "OTEL_", "OPENLINEAGE"))]:
        del os.environ[name]
    home = tempfile.TemporaryDirectory()
    config.add_cleanup(home.cleanup)
    os.environ.update(AIRFLOW_HOME=home.name, OTEL_SDK_DISABLED="true", SCARF_ANALYTICS="false", DO_NOT_TRACK="1")


@pytest.fixture(scope="session")
def w(tmp_path_factory):
    """A client of the Tarn that Airflow's default connection leads to."""
    with running(tmp_path_factory.mktemp("tarn")) as server:
        _export, assignment = shlex.split(settings(server.url, "airflow"))
        name, value = assignment.split("=", 1)
        os.environ[name] = value
        yield connect(server.url)


@pytest.fixture
def j(w):
    return Jobs(w, next(iter(w.warehouses.list())).id)
