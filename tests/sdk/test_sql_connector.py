"""Databricks' SQL connector for Python. The last test runs all the others again, without pyarrow."""

import os
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from databricks.sdk.service.compute import State
from databricks.sql.exc import DatabaseError, ServerOperationError
from harness import ENDLESS, ROOT
from sql_connector import SuiteRunner, load_suite, open_session, rows, spell, wait_until

# The connector imports pyarrow in a `try`, and this makes that fail as if it were not installed.
WITHOUT_PYARROW = """
import sys, pytest
sys.modules["pyarrow"] = None
import databricks.sql.client
assert databricks.sql.client.pyarrow is None
sys.exit(pytest.main(sys.argv[1:]))
"""


@pytest.fixture(scope="module")
def own_schema(w):
    made = w.schemas.create(f"python_{uuid.uuid4().hex[:12]}", "main")
    yield made.name
    w.schemas.delete(made.full_name, force=True)


@pytest.fixture
def connection(server, own_schema):
    # By way of pandas, the connector would turn array(1, NULL) into floats.
    with open_session(server.url, schema=own_schema, _disable_pandas=True) as opened:
        yield opened


@pytest.fixture
def cursor(connection):
    return connection.cursor()


@pytest.mark.parametrize("name", load_suite())
def test_shared_suite(cursor, w, own_schema, name):
    runner = SuiteRunner(cursor, w, own_schema)
    for step in load_suite(own_schema)[name]:
        runner.run(step)


def test_each_connection_is_a_session_of_its_own(server, cursor, schema):
    cursor.execute(f"USE {schema}")
    cursor.execute("CREATE TEMPORARY VIEW mine AS SELECT 1")
    cursor.execute("SET ansi_mode = false")
    state = "SELECT current_catalog() || '.' || current_schema(), 1 / 0 FROM mine"
    assert rows(cursor.connection.cursor(), state) == [(schema, None)]
    with open_session(server.url) as other, pytest.raises(ServerOperationError, match="TABLE_OR_VIEW_NOT_FOUND"):
        other.cursor().execute(state)


def test_timestamps_follow_the_zone_of_the_session(server):
    with open_session(server.url, session_configuration={"timezone": "Asia/Kolkata"}) as connection:
        ((instant, clock),) = rows(connection.cursor(), "SELECT timestamp_seconds(0), TIMESTAMP_NTZ'1970-01-01'")
    # Without Arrow an instant comes as the session's wall clock.
    assert instant == (datetime(1970, 1, 1, tzinfo=UTC) if instant.tzinfo else datetime(1970, 1, 1, 5, 30))
    assert clock == datetime(1970, 1, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"path": "/sql/1.0/warehouses/absent"}, "absent"),
        ({"path": "/sql/protocolv1/o/0/absent"}, "absent"),
        ({"session_configuration": {"colour": "red"}}, "CONFIG_NOT_AVAILABLE.*colour"),
        ({"session_configuration": {"timezone": "Nowhere"}}, "INVALID_CONF_VALUE.*Nowhere"),
    ],
)
def test_a_connection_that_cannot_be_made_says_why(server, options, cause):
    with pytest.raises(DatabaseError, match=cause):
        open_session(server.url, **options)


def test_the_older_path_of_a_warehouse(server, warehouse_id):
    with open_session(server.url, f"/sql/1.0/endpoints/{warehouse_id}?o=1") as connection:
        assert rows(connection.cursor(), "SELECT 1") == [(1,)]


def test_a_cluster_starts_and_gives_its_version_and_configuration(server, w, cursor):
    version, key = "16.4.x-scala2.12", "spark.databricks.clusterUsageTags.sparkVersion"
    conf = {"spark.sql.session.timeZone": "Asia/Tokyo", "spark.sql.ansi.enabled": "false", "spark.master": "local"}
    cluster = w.clusters.create(version, node_type_id="m5d.large", num_workers=0, spark_conf=conf).cluster_id
    w.clusters.delete(cluster)
    path = f"/sql/protocolv1/o/0/{cluster}"
    with open_session(server.url, path, session_configuration={"ansi_mode": "true"}) as connection:
        on_cluster = connection.cursor()
        assert rows(on_cluster, f"SET {key}") == [(key, version)]
        assert rows(on_cluster, "SELECT current_timezone()") == [("Asia/Tokyo",)]
        assert rows(on_cluster, "SET ansi_mode") == [("ansi_mode", "true")]
    assert w.clusters.get(cluster).state == State.RUNNING
    w.clusters.permanent_delete(cluster)
    with pytest.raises(ServerOperationError, match="CONFIG_NOT_AVAILABLE"):
        cursor.execute(f"SET {key}")


def test_a_clusters_configuration_is_obeyed_harmless_or_refused(server, w):
    def current_catalog(conf, **options):
        cluster = w.clusters.create("16.4.x-scala2.12", node_type_id="m5d.large", num_workers=0, spark_conf=conf)
        try:
            with open_session(server.url, f"/sql/protocolv1/o/0/{cluster.cluster_id}", **options) as connection:
                return rows(connection.cursor(), "SELECT current_catalog()")[0][0]
        finally:
            w.clusters.permanent_delete(cluster.cluster_id)

    other = w.catalogs.create(f"test_{uuid.uuid4().hex[:12]}").name
    conf = {"spark.databricks.sql.initial.catalog.name": other, "spark.sql.shuffle.partitions": "8", "team": "sales"}
    assert [current_catalog(conf, catalog=None), current_catalog(conf, catalog="main")] == [other, "main"]
    w.catalogs.delete(other, force=True)
    for key in ("spark.sql.caseSensitive", "spark.databricks.delta.schema.autoMerge.enabled"):
        with pytest.raises(DatabaseError, match=f"NOT_IMPLEMENTED.*{key}"):
            current_catalog({key: "true"})


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        ([1, None, 2**40], "array<bigint>", "[1, null, 1099511627776]"),
        ([], "array<void>", "[]"),
        ([Decimal("1.5"), Decimal("22.25")], "array<decimal(4,2)>", "[1.50, 22.25]"),
        ({"it's": [date(2024, 2, 29)], "?": []}, "map<string,array<date>>", "{it's -> [2024-02-29], ? -> []}"),
        ([{1: True}, {}], "array<map<int,boolean>>", "[{1 -> true}, {}]"),
    ],
)
def test_lists_and_dicts_are_parameters(cursor, value, kind, text):
    assert rows(cursor, "SELECT typeof(:v), CAST(:v AS STRING)", {"v": value}) == [(kind, text)]


def test_a_column_is_named_after_its_list(cursor):
    assert cursor.execute("SELECT ?", [[{"a": 1}]]).description[0][0] == "array(map(a, 1))"


def test_a_list_is_written_to_a_table(cursor):
    cursor.execute("CREATE TABLE tagged (tags ARRAY<STRING>, counts MAP<STRING, BIGINT>)")
    cursor.executemany("INSERT INTO tagged VALUES (?, ?)", [[["a", "b"], {"a": 1}], [[], {}]])
    found = rows(cursor, "SELECT size(tags), counts['a'] FROM tagged WHERE array_contains(?, size(tags))", [[0, 2]])
    assert sorted(found) == [(0, None), (2, 1)]


@pytest.mark.parametrize(
    ("text", "values", "condition"),
    [
        ("SELECT :a, :b", {"a": 1}, "UNBOUND_SQL_PARAMETER"),
        ("SELECT ?, ?", [1], "UNBOUND_SQL_PARAMETER"),
        ("SELECT ?", [[1, date(2024, 1, 1)]], "DATA_DIFF_TYPES"),
        ("SELECT ?", [{None: 1}], "NULL_MAP_KEY"),
    ],
)
def test_a_wrong_parameter_fails_its_statement(cursor, text, values, condition):
    with pytest.raises(ServerOperationError, match=condition):
        cursor.execute(text, values)


@pytest.mark.parametrize("options", [{"arraysize": 777}, {"buffer_size_bytes": 20_000}])
def test_small_pages_lose_no_row(connection, options):
    text = "SELECT id, IF(id % 3 = 0, NULL, id / 2), array(id), NULL FROM range(5000) ORDER BY id"
    found = [(a, b, spell(c), d) for a, b, c, d in rows(connection.cursor(**options), text)]
    assert found == [(n, n / 2 if n % 3 else None, f"[{n}]", None) for n in range(5000)]


def test_cursors_of_one_connection_keep_their_own_places(connection):
    evens, odds = connection.cursor(arraysize=2), connection.cursor(arraysize=3)
    evens.execute("SELECT id FROM range(0, 20, 2)")
    odds.execute("SELECT id FROM range(1, 20, 2)")
    assert [cursor.fetchone().id for _ in range(10) for cursor in (evens, odds)] == list(range(20))
    assert evens.fetchone() is None


def test_row_limit(connection):
    assert rows(connection.cursor(row_limit=2), "SELECT id FROM range(1000000000000)") == [(0,), (1,)]


def test_row_counts(cursor):
    merge = "MERGE INTO counted USING range(5) s ON n = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (n) "
    assert cursor.execute("CREATE TABLE counted (n INT)").rowcount == -1
    assert [column[0] for column in cursor.description] == ["Result"]
    assert cursor.execute("INSERT INTO counted VALUES (1), (9)").rowcount == 2
    assert cursor.execute(merge + "VALUES (s.id)").rowcount == 5
    assert cursor.execute("SELECT 3 AS num_affected_rows").rowcount == -1


def test_a_statement_runs_in_the_background(connection):
    cursor = connection.cursor(arraysize=4)
    cursor.execute_async("SELECT id FROM range(10)")
    wait_until(lambda: not cursor.is_query_pending())
    assert [row.id for row in cursor.get_async_execution_result().fetchall()] == list(range(10))


def test_another_thread_cancels_a_statement(cursor):
    with ThreadPoolExecutor() as threads:
        running = threads.submit(cursor.execute, ENDLESS)
        wait_until(lambda: cursor.query_id)
        cursor.cancel()
        with pytest.raises(DatabaseError, match="was canceled"):
            running.result()
    assert rows(cursor, "SELECT 1") == [(1,)]


def test_all_this_holds_without_pyarrow(server):
    command = [sys.executable, "-c", WITHOUT_PYARROW, "-q", "-pno:cacheprovider", __file__, "-k", "not without_pyarrow"]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | {"TARN_TEST_URL": server.url}, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
