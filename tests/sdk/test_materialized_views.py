"""Materialized views and streaming tables: files, schedules, and what other APIs say of them."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from conftest import StatementFailed
from databricks.sdk.service.catalog import TableType
from deltalake import DeltaTable

from test_read_files import files  # noqa: F401

REFRESH = "REFRESH STREAMING TABLE t"


@pytest.fixture
def volume(files):  # noqa: F811
    return files


def stream(volume, *options, select="*"):
    volume.sql(f"CREATE OR REFRESH STREAMING TABLE t AS SELECT {select} FROM STREAM {volume.call('', *options)}")


def eventually(read, expected):
    deadline = time.monotonic() + 120
    while (found := read()) != expected and time.monotonic() < deadline:
        time.sleep(0.2)
    assert found == expected


def test_each_file_is_taken_once_also_by_refreshes_that_race(volume, sql):
    volume.put("0.csv", "id\n0\n")
    stream(volume, "format => 'csv'", select="id, _metadata.file_name AS file")
    volume.put("0.csv", "id\n9\n")
    for number in (1, 2, 3):
        volume.put(f"{number}.csv", f"id\n{number}\n")
        with ThreadPoolExecutor() as pool:
            list(pool.map(sql, [REFRESH] * 3))
    assert sql("SELECT * FROM t ORDER BY id") == [[str(number), f"{number}.csv"] for number in range(4)]

    sql(REFRESH + " FULL")
    sql(REFRESH)
    assert sql("SELECT id FROM t ORDER BY id") == [["1"], ["2"], ["3"], ["9"]]


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("csv", "id,name\n1,tea\n", "size,id\n5,two\n"),
        ("json", '{"id": 1, "name": "tea"}', '{"size": 5, "id": "two"}'),
        ("parquet", pa.table({"id": [1], "name": ["tea"]}), pa.table({"size": [5], "id": ["two"]})),
    ],
)
def test_known_columns_keep_their_types_and_new_ones_are_added(volume, sql, name, first, second):
    volume.put(f"day=1/a.{name}", first)
    stream(volume, f"format => '{name}'")
    sql(REFRESH)
    volume.put(f"day=2/b.{name}", second)
    sql(REFRESH)
    sql(REFRESH)
    rows = sql("SELECT day, id, name, size, _rescued_data:id FROM t ORDER BY day")
    assert rows == [["1", "1", "tea", None, None], ["2", None, None, "5", "two"]]


def test_schema_evolution_modes(volume, sql):
    volume.put("a.json", '{"id": 1}')
    stream(volume, "schemaEvolutionMode => 'failOnNewColumns'")
    volume.put("b.json", '{"id": 2, "size": 5}')
    with pytest.raises(StatementFailed, match="UNKNOWN_FIELD_EXCEPTION.*`size`"):
        sql(REFRESH)
    stream(volume, "schemaEvolutionMode => 'rescue'")
    assert volume.columns_of("t") == "id BIGINT, _rescued_data STRING"
    assert sql("SELECT id, _rescued_data:size FROM t ORDER BY id") == [["1", None], ["2", "5"]]


def test_a_refresh_that_fails_takes_no_file(volume, sql):
    source = volume.call("", "format => 'json'", "schema => 'id INT'")
    sql(f"CREATE STREAMING TABLE t (CONSTRAINT c EXPECT (id > 0) ON VIOLATION FAIL UPDATE) AS FROM STREAM {source}")
    volume.put("a.json", '{"id": 1}')
    volume.put("b.json", '{"id": -2}')
    with pytest.raises(StatementFailed, match="EXPECTATION_VIOLATION"):
        sql(REFRESH)
    volume.put("b.json", '{"id": 2}')
    sql(REFRESH)
    assert sql("SELECT id FROM t ORDER BY id") == [["1"], ["2"]]


def test_schedules_and_triggers_refresh(sql):
    sql("CREATE TABLE source AS SELECT 1 AS id")
    sql("CREATE STREAMING TABLE followed TRIGGER ON UPDATE AS SELECT * FROM STREAM source")
    sql("CREATE MATERIALIZED VIEW timed SCHEDULE CRON '* * * * * ?' AS SELECT * FROM source")
    sql("CREATE MATERIALIZED VIEW daily SCHEDULE EVERY 1 DAY AS SELECT * FROM source")
    sql("CREATE MATERIALIZED VIEW paused TRIGGER ON UPDATE AT MOST EVERY INTERVAL 1 HOUR AS SELECT * FROM source")
    sql("CREATE MATERIALIZED VIEW manual AS SELECT * FROM source")
    sql("INSERT INTO source VALUES (2)")
    counts = ", ".join(f"(SELECT count(*) FROM {name})" for name in ("followed", "timed", "daily", "paused", "manual"))
    eventually(lambda: sql(f"SELECT {counts}"), [["2", "2", "1", "1", "1"]])

    described = {row[0]: row[1] for row in sql("DESCRIBE EXTENDED timed")}
    assert described["Type"] == "MATERIALIZED_VIEW"
    assert described["Refresh Schedule"] == "CRON '* * * * * ?' AT TIME ZONE 'Etc/UTC'"
    [[text]] = sql("DESCRIBE EXTENDED followed AS JSON")
    assert json.loads(text)["refresh_information"]["last_refresh_type"] == "INCREMENTAL"


def test_unity_catalog_and_lineage(w, sql, schema):
    sql("CREATE TABLE source AS SELECT 1 AS id")
    sql("CREATE STREAMING TABLE t AS SELECT id AS key FROM STREAM source")
    sql("CREATE MATERIALIZED VIEW v AS SELECT max(key) AS top FROM t")
    kinds = {table.name: table.table_type for table in w.tables.list(*schema.split("."))}
    assert kinds == {"source": TableType.MANAGED, "t": TableType.STREAMING_TABLE, "v": TableType.MATERIALIZED_VIEW}
    view = w.tables.get(f"{schema}.v")
    assert view.view_definition == "SELECT max(key) AS top FROM t"
    assert all(key.startswith("delta.") for key in view.properties)

    flows = sql(
        "SELECT DISTINCT source_table_name, source_column_name, target_table_name, target_column_name "
        f"FROM system.access.column_lineage WHERE target_table_full_name LIKE '{schema}.%' ORDER BY 1"
    )
    assert flows == [["source", "id", "t", "key"], ["t", "key", "v", "top"]]


@pytest.mark.lake
def test_another_engine_reads_them(w, sql, schema):
    sql("CREATE TABLE source AS SELECT 1 AS id")
    sql("CREATE STREAMING TABLE t AS SELECT * FROM STREAM source")
    sql("INSERT INTO source VALUES (2)")
    sql(REFRESH)
    table = DeltaTable(w.tables.get(f"{schema}.t").storage_location)
    assert sorted(table.to_pyarrow_dataset().to_table()["id"].to_pylist()) == [1, 2]
