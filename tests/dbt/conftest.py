"""Fixtures that drive Tarn through the unmodified dbt-databricks and dbt-snowflake. Run them with `make test-dbt`."""

import pytest
from dbt_harness import CATALOG, SCHEMA, enter_project, isolate_dbt, write_databricks_profile
from harness import Sql, connect, running


def pytest_configure():
    isolate_dbt()


@pytest.fixture
def server(tmp_path):
    with running(tmp_path) as started:
        yield started


@pytest.fixture
def databricks_project(server, tmp_path, monkeypatch):
    """A copy of projects/databricks, as the working directory, whose profile leads to the server."""
    project = enter_project("databricks", tmp_path, monkeypatch)
    write_databricks_profile(project, server, monkeypatch)
    return project


@pytest.fixture
def sql(server):
    """Runs Databricks SQL in the project's schema, and gives rows of strings."""
    client = connect(server.url)
    return Sql(client, next(iter(client.warehouses.list())).id, f"{CATALOG}.{SCHEMA}")
