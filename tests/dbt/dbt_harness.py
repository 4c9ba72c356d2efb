"""Runs dbt in this process, because importing it takes longer than a build, and points it at Tarn."""

import os
import shutil
from pathlib import Path

import yaml
from dbt.cli.main import dbtRunner
from harness import isolate_environment, settings

PROJECTS = Path(__file__).parent / "projects"
CATALOG, SCHEMA = "main", "analytics"


def isolate_dbt():
    """Only `dbt --version` and `dbt deps` look for newer releases, and the tests run neither."""
    isolate_environment()
    for name in [name for name in os.environ if name.startswith("DBT_")]:
        del os.environ[name]
    os.environ.update(DO_NOT_TRACK="1", DBT_SEND_ANONYMOUS_USAGE_STATS="false", DBT_VERSION_CHECK="false")


def databricks_target(server):
    """Gives a profile's target, and the variables that make dbt trust the server's certificate."""
    authority = str(server.data_dir / "gateway" / "ca.pem")
    flags = ("--ca-cert", authority, "--catalog", CATALOG, "--schema", SCHEMA)
    profiles = yaml.safe_load(settings(server.url.replace("http:", "https:"), "dbt", *flags))
    target = profiles["tarn"]["outputs"]["local"]
    assert target["host"].startswith("127.0.0.1:")
    return target, {"SSL_CERT_FILE": authority, "REQUESTS_CA_BUNDLE": authority}


def enter_project(name, folder, monkeypatch):
    """Makes a copy of a project, in `folder`, the working directory."""
    copy = shutil.copytree(PROJECTS / name, folder / "project")
    monkeypatch.chdir(copy)
    return copy


def write_databricks_profile(project, server, monkeypatch):
    target, variables = databricks_target(server)
    (project / "profiles.yml").write_text(yaml.safe_dump({"tarn": {"target": "local", "outputs": {"local": target}}}))
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


def dbt(*arguments):
    outcome = dbtRunner().invoke(list(arguments))
    if outcome.exception:
        raise outcome.exception
    return outcome


def succeed(*arguments):
    """Runs a command in which every node must succeed, and gives the nodes' names."""
    results = dbt(*arguments).result
    assert [(r.node.name, r.message) for r in results if r.status not in ("success", "pass")] == []
    return {r.node.name for r in results}
