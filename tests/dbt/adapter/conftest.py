"""Runs dbt's own tests of an adapter, from the package dbt-tests-adapter, through dbt-databricks against Tarn.

Run them with `make test-dbt-adapter`. A subclass changes only what the package wrote for Postgres.
"""

import os

import pytest
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_harness import databricks_target
from harness import running


@pytest.fixture(scope="session")
def tarn_target(tmp_path_factory):
    with running(tmp_path_factory.mktemp("tarn")) as server, pytest.MonkeyPatch.context() as patch:
        target, variables = databricks_target(server)
        grantees = {"DBT_TEST_USER_1": "analysts", "DBT_TEST_USER_2": "auditors", "DBT_TEST_USER_3": "loaders"}
        for name, value in (variables | grantees).items():
            patch.setenv(name, value)
        yield target


@pytest.fixture(scope="class")
def dbt_profile_target(tarn_target):
    return dict(tarn_target)


@pytest.fixture(scope="class")
def environment(tarn_target):
    """dbt copies the environment, so the server's variables must be set by then."""
    return os.environ


@pytest.fixture(scope="class")
def logs_dir(tmp_path_factory):
    """The package's fixture would write into the repository."""
    folder = str(tmp_path_factory.mktemp("logs"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DBT_LOG_PATH", folder)
        yield folder


@pytest.fixture(scope="session", autouse=True)
def without_stack_walks():
    """dbt walks the stack to name each flag's source in a warning. Under pytest that is most of a test's time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BehaviorFlagRendered, "_default_source", staticmethod(lambda: "dbt"))
        yield
