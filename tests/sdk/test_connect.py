"""`tarn connect`, and the snippets of GET /_tarn/connect, run as they are served."""

import json
import os
import shlex
import subprocess
import sys
import uuid
from contextlib import contextmanager

import polars
import pytest
import requests
from harness import BINARY, free_port, settings
from s3_admin import QUIET, boto
from s3_tools import TOOLS

# Finds the server and the warehouse as a user's code would: from the environment or a profile.
UNCONFIGURED = """
from databricks.sdk import WorkspaceClient
w = WorkspaceClient(auth_type="pat")
print(w.statement_execution.execute_statement("SELECT 6 * 7", w.config.warehouse_id).result.data_array)
"""
INITIALIZE = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}},
}


def served(url, verify=True, **parameters):
    reply = requests.get(f"{url}/_tarn/connect", params=parameters, verify=verify, timeout=90)
    assert reply.ok, reply.text
    return {snippet["id"]: snippet["code"] for snippet in reply.json()["snippets"]}


@pytest.fixture(scope="module")
def snippets(server):
    return served(server.url)


@pytest.fixture
def start(tmp_path):
    """Starts a command in an empty folder, with tarn on its PATH."""
    (tmp_path / "tarn").symlink_to(BINARY)

    @contextmanager
    def started(command, **settings):
        env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"} | settings
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=tmp_path, env=env, stdin=pipe, stdout=pipe, text=True) as process:
            yield process

    return started


@pytest.fixture
def shell(start):
    def run(script, **settings):
        with start(["sh", "-ec", script], **settings) as process:
            output, _ = process.communicate()
        assert process.returncode == 0
        return output

    return run


def python(code):
    return shlex.join([sys.executable, "-c", code])


def tarn_connect(*arguments):
    return subprocess.run([BINARY, "connect", *arguments], capture_output=True, text=True)


def test_the_command_lists_and_prints_what_is_served(server, snippets):
    listed = [line.split()[0] for line in tarn_connect().stdout.splitlines() if line.startswith("  ")]
    assert listed == [*snippets, "trust"]
    for client in ("jdbc", "node", "dbt"):
        assert settings(server.url, client) == snippets[client]


def test_a_variable_that_the_settings_cannot_hold_goes_to_standard_error(server, snippets):
    done = tarn_connect("--url", server.url, "snowflake-go")
    assert done.stdout == snippets["snowflake-go"]
    assert "export SNOWFLAKE_DISABLE_PLATFORM_DETECTION=true" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["odbc"], 2, 'no client "odbc"'),
        (["jdbc", "go"], 2, 'the argument "go"'),
        (["jdbc", "--warehouse", "missing"], 1, "missing"),
        (["jdbc", "--schema", "a;ssl=1"], 1, "only letters, digits"),
        (["trust"], 1, "https"),
    ],
)
def test_the_command_prints_no_settings_that_would_fail(server, arguments, status, cause):
    done = tarn_connect("--url", server.url, *arguments)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr


def test_the_command_says_that_nothing_runs():
    done = tarn_connect("dbt", "--url", f"http://127.0.0.1:{free_port()}")
    assert (done.returncode, done.stdout) == (1, "")
    assert "start one with `tarn up`" in done.stderr


def test_python(snippets, shell):
    assert shell(python(snippets["python"])) == "[['42']]\n"


def test_python_sql(snippets, shell):
    assert shell(python(snippets["python-sql"])) == "[Row(answer=42)]\n"


def test_sqlalchemy(snippets, shell):
    assert shell(python(snippets["sqlalchemy"])) == "[(42,)]\n"


def test_curl(snippets, shell):
    assert json.loads(shell(snippets["curl"]))["result"]["data_array"] == [["42"]]


def test_tarn_sql(snippets, shell):
    assert "42" in shell(snippets["tarn-sql"])


def test_environment(snippets, shell):
    script = snippets["environment"] + python(UNCONFIGURED) + "\ntarn sql --format csv -e 'SELECT 1 AS one'"
    assert shell(script).split() == ["[['42']]", "one", "1"]


def test_profile(snippets, shell, tmp_path):
    profiles = tmp_path / ".databrickscfg"
    profiles.write_text(snippets["databrickscfg"])
    output = shell(python(UNCONFIGURED), DATABRICKS_CONFIG_FILE=str(profiles), DATABRICKS_CONFIG_PROFILE="tarn")
    assert output == "[['42']]\n"


@pytest.mark.lake
def test_delta_rs(server, schema, sql, shell):
    sql("""CREATE TABLE `it's"odd` AS SELECT 'from the lake' AS origin""")
    assert "TABLE_NAME" not in served(server.url)["delta-rs"]
    assert "from the lake" in shell(python(served(server.url, table=f"""{schema}.it's"odd""")["delta-rs"]))


def test_snowflake_python(snippets, shell):
    assert shell(python(snippets["snowflake-python"])) == "[(42,)]\n"


def test_snowflake_api(snippets, shell):
    assert json.loads(shell(snippets["snowflake-api"]))["data"] == [["42"]]


@pytest.fixture(scope="module")
def bucket(server):
    name = f"connect-{uuid.uuid4().hex}"
    boto(server.url, ("any", "anysecret")).create_bucket(Bucket=name)
    yield name
    assert requests.delete(f"{server.url}/_tarn/buckets/{name}?force=true", timeout=90).ok


def test_s3_clients_list_the_buckets(snippets, shell, bucket, tmp_path):
    (tmp_path / "rclone.conf").write_text(snippets["rclone"])
    for script in (
        snippets["aws"] + python("import boto3; print(boto3.client('s3').list_buckets())"),
        python(snippets["boto3"]),
        python(snippets["pyarrow"]),
        snippets["mc"] + "mc ls tarn",
        "rclone --config rclone.conf lsd tarn:",
    ):
        assert bucket in shell(script, PATH=f"{TOOLS}:{os.environ['PATH']}", MC_CONFIG_DIR=str(tmp_path), **QUIET)


def test_storage_options(snippets, bucket):
    options = {"storage_options": json.loads(snippets["storage-options"])}
    polars.DataFrame({"n": [42]}).write_delta(f"s3://{bucket}/answers", **options)
    assert polars.read_delta(f"s3://{bucket}/answers", **options).rows() == [(42,)]


def test_mcp_over_http(snippets):
    url = json.loads(snippets["mcp-http"])["mcpServers"]["tarn"]["url"]
    reply = requests.post(url, json=INITIALIZE, headers={"Accept": "application/json, text/event-stream"}, timeout=90)
    assert '"serverInfo"' in reply.text


def test_mcp_over_stdio(snippets, start):
    server = json.loads(snippets["mcp-stdio"])["mcpServers"]["tarn"]
    with start([server["command"], *server["args"]]) as process:
        print(json.dumps(INITIALIZE), file=process.stdin, flush=True)
        assert "serverInfo" in json.loads(process.stdout.readline())["result"]


def test_https_begins_with_trust(server, shell, tmp_path):
    authority = tmp_path / "ca.pem"
    authority.write_bytes(requests.get(f"{server.url}/_tarn/ca.pem", timeout=90).content)
    secure = served(server.url.replace("http:", "https:"), verify=str(authority))
    output = shell(secure["trust"] + secure["curl"] + secure["tarn-sql"] + python(secure["python"]))
    assert output.count('[["42"]]') == output.count("[['42']]") == 1


def test_a_warehouse_may_be_chosen(server, w):
    chosen = w.warehouses.create(name="for snippets", cluster_size="2X-Small").response.id
    assert chosen in served(server.url, warehouse_id=chosen)["curl"]
    w.warehouses.delete(chosen)
    assert requests.get(f"{server.url}/_tarn/connect?warehouse_id=missing", timeout=90).status_code == 404
