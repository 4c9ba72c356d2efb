"""PyIceberg reads every table with the rows that SQL gives, at every version."""

import json
import random
import shutil
import uuid
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from deltalake import write_deltalake
from iceberg_client import Both, counted, open_catalog
from snowflake_client import log_in
from sql_connector import open_session

from test_delta_features import Table, field, numbered

MAPPED = "TBLPROPERTIES ('delta.columnMapping.mode' = '{}')"

# Each type that can partition a table, with two values.
VALUES = {
    "BOOLEAN": ("true", "false"),
    "TINYINT": ("-128", "0"),
    "SMALLINT": ("32767", "0"),
    "INT": ("-1", "0"),
    "BIGINT": ("9223372036854775807", "0"),
    "FLOAT": ("1.1", "'-Infinity'"),
    "DOUBLE": ("'NaN'", "0.1"),
    "DECIMAL(5,2)": ("-1.28", "999.99"),
    "DECIMAL(38,10)": ("-1234567890123456789012345678.0123456789", "0"),
    "STRING": ("'a b/c?d#e%20f+g=h:é😀'", "''"),
    "BINARY": ("'bytes'", "'é'"),
    "DATE": ("'0001-01-01'", "'2024-02-29'"),
    "TIMESTAMP": ("'1969-12-31 23:59:59.999999'", "'9999-12-31 00:00:00'"),
    "TIMESTAMP_NTZ": ("'2024-03-10 02:30:00.000001'", "'1500-01-01 00:00:00'"),
}


@pytest.fixture
def both(server, schema):
    catalog = schema.split(".")[0]
    with open_session(server.url, catalog=catalog, schema="work") as session, session.cursor() as cursor:
        yield Both(cursor, open_catalog(server.url, catalog))


@pytest.fixture
def folder(server):
    return server.lake / "iceberg-reads" / uuid.uuid4().hex


def data_files(table, **options):
    return [task.file.file_path for task in table.scan(**options).plan_files()]


def copies(table):
    return [path for path in data_files(table) if not path.startswith(table.location())]


@pytest.mark.parametrize("partitioned", [[], range(7), range(7, len(VALUES))])
def test_every_type_as_a_column_and_as_a_partition(both, partitioned):
    columns = ", ".join(f"c{i} {kind}" for i, kind in enumerate(VALUES))
    clause = f"PARTITIONED BY ({', '.join(f'c{i}' for i in partitioned)})" if partitioned else ""
    both.run(f"CREATE TABLE t (id INT NOT NULL, {columns}) {clause}")
    assert both.agree().current_snapshot() is None
    for row in range(3):
        values = ", ".join(f"CAST({(*pair, 'NULL')[row]} AS {kind})" for kind, pair in VALUES.items())
        both.run(f"INSERT INTO t VALUES ({row}, {values})")
    assert both.agree_always() == [1, 2, 3]
    table = both.load()
    assert len(copies(table)) == (1 if 9 in partitioned else 0), "only the empty string, which SQL reads as NULL"
    for condition in "c3 < 0", "c7 = -1.28", "c8 < 0.0000000000", "c9 IS NULL", "c9 >= 'a b'", "c11 = '2024-02-29'":
        found = table.scan(row_filter=condition).to_arrow()
        assert counted(found) == both.query(f"SELECT * FROM t WHERE {condition}"), condition


@pytest.mark.parametrize("mode", ["none", "name", "id"])
def test_nested_types_grow(both, mode):
    both.run(
        "CREATE TABLE t (s STRUCT<a: INT, b: STRUCT<c: STRING>>, l ARRAY<STRUCT<x: INT>>, m MAP<STRING, ARRAY<INT>>) "
        + MAPPED.format(mode),
        "INSERT INTO t VALUES (struct(1, struct('c')), array(struct(1), NULL), map('k', array(1, NULL)))",
        "ALTER TABLE t ADD COLUMNS (s.b.d DATE, l.element.y STRING, n INT FIRST)",
        "INSERT INTO t VALUES (1, struct(2, struct('e', DATE'2020-01-01')), array(struct(2, 'y')), NULL)",
        "INSERT INTO t VALUES (2, NULL, array(), map())",
    )
    assert len(both.agree_always()) >= 3
    assert mode != "none" or copies(both.load()) == []


@pytest.mark.parametrize("mode", ["none", "name", "id"])
def test_columns_are_renamed_dropped_and_added_again(both, mode):
    both.run(f"CREATE TABLE t (a INT, b STRING, p STRING) PARTITIONED BY (p) {MAPPED.format(mode)}")
    both.run("INSERT INTO t VALUES (1, 'old', 'x')")
    first_id = both.agree().schema().find_field("a").field_id
    if mode == "none":
        both.run(f"ALTER TABLE t SET {MAPPED.format('name')}")
    for statement in [
        "ALTER TABLE t RENAME COLUMN a TO `unit price`",
        "ALTER TABLE t RENAME COLUMN p TO a",
        "ALTER TABLE t DROP COLUMN b",
        "ALTER TABLE t ADD COLUMN b STRING",
        "INSERT INTO t VALUES (2, 'y', 'new')",
    ]:
        both.run(statement)
        both.agree()
    assert len(both.agree_always()) == 2
    table = both.load()
    assert table.schema().find_field("unit price").field_id == first_id
    assert [part.name for part in table.spec().fields] == ["a_1000"]  # Another column was once named a.
    assert copies(table) == []


@pytest.mark.parametrize("mode", ["none", "name"])
def test_replace_restore_and_clone(both, mode):
    both.run(
        f"CREATE TABLE t PARTITIONED BY (p) {MAPPED.format(mode)} AS SELECT 1 AS a, 'x' AS p",
        f"REPLACE TABLE t PARTITIONED BY (q) {MAPPED.format(mode)} AS SELECT 2 AS q, 'text' AS a, 1.5 AS p",
        "CREATE TABLE deep DEEP CLONE t",
        "CREATE TABLE shallow SHALLOW CLONE t",
    )
    assert both.agree_always() == [0, 1]
    both.run("RESTORE TABLE t TO VERSION AS OF 0")
    assert both.agree_always() == [0, 1, 2]
    assert both.agree_always("deep") == both.agree_always("shallow") == [0]


def test_types_widen_further_than_iceberg_allows(both):
    both.run(
        "CREATE TABLE t (a INT, b FLOAT, c DECIMAL(5,2), d INT, e DATE, f DECIMAL(5,2), p INT) PARTITIONED BY (p) "
        "TBLPROPERTIES ('delta.enableTypeWidening' = true)",
        "INSERT INTO t VALUES (1, 1.1, 1.25, 4, DATE'2020-01-02', 2.5, 7)",
    )
    for column, kind in ("a", "BIGINT"), ("b", "DOUBLE"), ("c", "DECIMAL(20,2)"), ("p", "BIGINT"):
        both.run(f"ALTER TABLE t ALTER COLUMN {column} TYPE {kind}")
    assert copies(both.agree()) == []
    for column, kind in ("d", "DOUBLE"), ("e", "TIMESTAMP_NTZ"), ("f", "DECIMAL(9,4)"):
        both.run(f"ALTER TABLE t ALTER COLUMN {column} TYPE {kind}")
    both.agree_always()
    assert len(both.load().scan(row_filter="a = 1 AND d = 4 AND f = 2.5000 AND p = 7").to_arrow()) == 1


@pytest.mark.parametrize("kind", ["USING ICEBERG", "TBLPROPERTIES ('delta.enableTypeWidening' = 'true')"])
def test_a_partition_widens_from_float(both, kind):
    both.run(
        f"CREATE TABLE t (id INT, x FLOAT) {kind} PARTITIONED BY (x)",
        "INSERT INTO t VALUES (1, 1.1)",
        "ALTER TABLE t ALTER COLUMN x TYPE DOUBLE",
        "INSERT INTO t VALUES (2, 1.1)",
    )
    assert both.agree_always() == [1, 2, 3]


@pytest.mark.lake
def test_a_double_partition_that_only_the_log_has(both, folder):
    write_deltalake(folder, pa.table({"id": [1, 2], "x": [1.1, 0.5]}), partition_by="x")
    both.run(f"CREATE TABLE t LOCATION '{folder}'")
    assert sorted(both.agree().scan().to_arrow()["x"].to_pylist()) == [0.5, 1.1]


def test_statistics_skip_files_and_never_rows(both):
    long = "z" * 40
    both.run(
        "CREATE TABLE t (id INT, s STRING, at TIMESTAMP_NTZ, d DOUBLE, n STRUCT<x: INT>)",
        f"INSERT INTO t VALUES (1, '{long}b', '2020-01-01 00:00:00.000999', 'NaN', struct(1))",
        "INSERT INTO t VALUES (2, 'a', '2021-01-01 00:00:00', 1, NULL)",
    )
    table = both.load()
    for condition in "id = 1", f"s = '{long}b'", "at = '2020-01-01T00:00:00.000999'", "n.x = 1":
        assert len(data_files(table, row_filter=condition)) == 1, condition
        assert table.scan(row_filter=condition).to_arrow()["id"].to_pylist() == [1], condition
    assert table.scan(row_filter="d IS NAN").to_arrow()["id"].to_pylist() == [1]


def test_snapshots_say_what_happened_and_keep_their_ids(both):
    both.run("CREATE TABLE t (id INT)", *(f"INSERT INTO t VALUES ({i}), ({i + 100})" for i in range(20)))
    before = both.agree()
    assert len(before.current_snapshot().manifests(before.io)) < 10, "small manifests are merged"
    both.run("DELETE FROM t WHERE id % 100 = 0", "UPDATE t SET id = -1 WHERE id = 1", "OPTIMIZE t")
    both.run("ALTER TABLE t ADD COLUMN note STRING")
    after = both.agree()
    assert after.snapshots()[:20] == before.snapshots()
    operations = [snapshot.summary.operation.value for snapshot in after.snapshots()[19:]]
    assert operations == ["append", "delete", "overwrite", "replace"]
    assert after.current_snapshot().summary["total-records"] == "38"
    assert after.snapshot_as_of_timestamp(before.current_snapshot().timestamp_ms) == before.current_snapshot()
    assert after.inspect.files()["record_count"].to_pylist() == [38]
    assert after.inspect.manifests()["deleted_data_files_count"].to_pylist() == [19]


def test_vacuumed_versions_are_left_out(both):
    both.run(
        "CREATE TABLE t TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 0 seconds') AS SELECT 1 AS id",
        "INSERT OVERWRITE t VALUES (2)",
    )
    old, current = both.agree().snapshots()
    both.run("VACUUM t")
    assert [snapshot.snapshot_id for snapshot in both.agree().snapshots()] == [current.snapshot_id]
    assert current.parent_snapshot_id == old.snapshot_id


@pytest.mark.parametrize("first", ["SELECT 1 AS id", "SELECT 1 AS id WHERE false"])
def test_a_time_within_a_vacuumed_version_has_no_snapshot(both, first):
    both.run(
        f"CREATE TABLE t TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 0 seconds') AS {first}",
        "INSERT INTO t VALUES (2)",
        "DELETE FROM t WHERE id = 2",
    )
    *_, vacuumed, current = both.agree().snapshots()
    both.run("VACUUM t")
    table = both.agree()
    assert table.snapshot_as_of_timestamp(vacuumed.timestamp_ms) is None
    assert table.current_snapshot().snapshot_id == current.snapshot_id


def test_a_type_that_iceberg_lacks_is_refused_by_name(both):
    both.run(f"CREATE TABLE t {MAPPED.format('name')} AS SELECT 1 AS id, parse_json('[1]') AS doc")
    with pytest.raises(NotImplementedError, match="column doc .* variant"):
        both.load()
    both.run("ALTER TABLE t DROP COLUMN doc")
    assert both.agree_always() == [1]


def test_a_materialized_view(both):
    both.run("CREATE TABLE source AS SELECT 1 AS id", "CREATE MATERIALIZED VIEW t AS SELECT sum(id) AS n FROM source")
    both.run("INSERT INTO source VALUES (2)", "REFRESH MATERIALIZED VIEW t")
    assert both.agree().scan().to_arrow().to_pylist() == [{"n": 3}]


def test_a_table_of_snowflake(server, schema, both):
    with log_in(server.url, schema.split(".")[0], schema="work") as session:
        session.cursor().execute(
            "CREATE TABLE t AS SELECT 1::INT AS id, 'x' AS \"odd name\", PARSE_JSON('{\"a\":1}') AS v, "
            "'01:02:03'::TIME AS at, '2020-01-01 00:00:00 +02:00'::TIMESTAMP_TZ AS zoned"
        )
    assert both.agree().schema().column_names[-1] == "ZONED"


@pytest.mark.lake
def test_a_table_of_delta_rs_has_no_partition_columns_in_its_files(both, folder):
    rows = {"id": [1, 2, 3], "p": ["a b%", None, "é/?"], "price": [Decimal("1.50")] * 3, "tags": [["x"], [], None]}
    write_deltalake(folder, pa.table(rows), partition_by=["p"])
    write_deltalake(folder, pa.table(rows | {"more": [0.5] * 3}), mode="append", schema_mode="merge")
    both.run(f"CREATE TABLE t LOCATION '{folder}'")
    assert both.agree_always() == [0, 1]
    assert copies(both.load()) == []


@pytest.mark.lake
@pytest.mark.parametrize("stored", [pa.int64(), pa.uint8()], ids=["as it is", "copied"])
def test_deletion_vectors_become_position_deletes(both, folder, stored):
    source = Table(folder, [field("id", "long"), field("p", "string")], ["deletionVectors"], {}, ["p"])
    whole = source.add(pa.table({"id": pa.array(range(10), stored)}), {"p": "x"})
    source.add(pa.table({"id": range(10)}), {"p": "x"})
    both.run(f"CREATE TABLE t LOCATION '{folder}'")
    # As Spark may, give bounds that hold only for the rows that are left.
    tight = whole | {"stats": json.dumps({"numRecords": 10, "minValues": {"id": 1}, "tightBounds": True})}
    marked = source.mark(source.mark(tight, [0, 3]), [0, 1, 3, 9], "i")
    both.agree()
    both.run("CREATE TABLE cloned DEEP CLONE t")
    assert both.agree("cloned").inspect.delete_files()["record_count"].to_pylist() == [4]
    source.commit({"remove": marked}, {"add": whole})
    assert both.agree_always() == [1, 2, 3, 4, 5]
    assert both.load().scan(row_filter="id < 1").to_arrow()["id"].to_pylist() == [0, 0]


OLD_CALENDAR = {"org.apache.spark.version": "2.4.0"}
INT96 = {"use_deprecated_int96_timestamps": True}


@pytest.mark.lake
@pytest.mark.parametrize(
    ("kind", "rows", "options"),
    [
        pytest.param("long", pa.table({"C": [1]}), {}, id="another case"),
        pytest.param("long", pa.table({"c": [1], "_change_type": ["insert"]}), {}, id="an extra column"),
        pytest.param("long", pa.table([[1]], pa.schema([numbered("c", pa.int64(), 7)])), {}, id="foreign ids"),
        pytest.param("timestamp", pa.table({"c": [datetime(9999, 1, 1)]}), INT96, id="INT96"),
        pytest.param("timestamp_ntz", pa.table({"c": pa.array([1], pa.timestamp("ms"))}), {}, id="milliseconds"),
        pytest.param("date", pa.table({"c": [date(1000, 1, 1)]}, metadata=OLD_CALENDAR), {}, id="old calendar"),
    ],
)
def test_files_that_iceberg_would_misread_are_copied(both, folder, kind, rows, options):
    Table(folder, [field("c", kind)], ["timestampNtz"], {}, []).add(rows, **options)
    both.run(f"CREATE TABLE t LOCATION '{folder}'")
    assert len(copies(both.agree())) == 1


@pytest.mark.lake
@pytest.mark.parametrize(("path", "nullable"), [("odd/a#b", True), ("No_Bucket/t", True), ("odd/required", False)])
def test_an_odd_path_or_a_required_partition_calls_for_a_copy(server, both, path, nullable):
    columns = [field("id", "long"), field("p", "date") | {"nullable": nullable}]
    Table(server.lake / path, columns, [], {}, ["p"]).add(pa.table({"id": [1]}), {"p": "2020-01-02"})
    both.run(f"CREATE TABLE t LOCATION '{server.lake / path}'")
    assert len(copies(both.agree())) == 1


@pytest.mark.lake
def test_the_cache_may_be_deleted_and_the_table_is_never_touched(server, both):
    both.run(f"CREATE TABLE t {MAPPED.format('name')} AS SELECT array(1) AS l")
    table = both.agree()
    own = server.lake / table.location().removeprefix("s3://")
    assert {path.suffix for path in own.iterdir()} == {"", ".parquet"}
    shutil.rmtree((server.lake / table.metadata_location.removeprefix("s3://")).parent)
    assert both.agree().current_snapshot().snapshot_id == table.current_snapshot().snapshot_id


def random_statement(chance, columns, version):
    """Gives a statement, and changes `columns`, the names after id and p, to match."""
    low = chance.randrange(40)
    values = "".join(f", nullif(id % {chance.randint(2, 5)}, 1)" for _ in columns)
    rows = (
        f"SELECT id, element_at(array('a', 'b/c', NULL), CAST(id % 3 + 1 AS INT)){values} FROM range({low}, {low + 5})"
    )
    match chance.choice(["insert"] * 4 + ["overwrite", "delete", "update", "optimize", "add", "rename", "drop"]):
        case "overwrite":
            return f"INSERT OVERWRITE t {rows}"
        case "delete":
            return f"DELETE FROM t WHERE id % 3 = {low % 3} OR id > {low + 10}"
        case "update":
            return f"UPDATE t SET id = id + 1, p = 'moved' WHERE id < {low}"
        case "optimize":
            return "OPTIMIZE t"
        case "add":
            columns.append(next(name for name in (f"c{i}" for i in range(99)) if name not in columns))
            return f"ALTER TABLE t ADD COLUMN {columns[-1]} BIGINT"
        case "rename" if columns:
            old, columns[0] = columns[0], f"r{version}"
            return f"ALTER TABLE t RENAME COLUMN {old} TO {columns[0]}"
        case "drop" if columns:
            return f"ALTER TABLE t DROP COLUMN {columns.pop(chance.randrange(len(columns)))}"
    return f"INSERT INTO t {rows}"


@pytest.mark.parametrize("seed", range(4))
def test_random_histories(both, seed):
    chance, columns = random.Random(seed), ["c0"]
    partitions = "PARTITIONED BY (p)" if seed % 2 else ""
    both.run(
        f"CREATE TABLE t (id BIGINT, p STRING, c0 BIGINT) {partitions} {MAPPED.format('name' if seed < 2 else 'id')}"
    )
    for step in range(16):
        both.run(random_statement(chance, columns, step))
        condition = f"id >= {chance.randrange(40)} AND p IS NOT NULL"
        found = both.agree().scan(row_filter=condition).to_arrow()
        assert counted(found) == both.query(f"SELECT * FROM t WHERE {condition}")
    assert len(both.agree_always()) > 3
