"""Snowflake's Python connector. `make test-snowflake` runs this file with version 5 as well."""

import gzip
import json
import math
import os
import subprocess
import sys
import uuid
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
from job_tools import eventually
from snowflake_client import DatabaseError, ProgrammingError, log_in

ENDLESS = "SELECT count(*) FROM TABLE(GENERATOR(ROWCOUNT => 1e15)) WHERE seq8() % 7 = 1"
MANY = 150_000
NUMBERED = f"SELECT row_number() OVER (ORDER BY seq8()) AS n FROM TABLE(GENERATOR(ROWCOUNT => {MANY}))"
INDIA = timezone(timedelta(hours=5, minutes=30))

VALUES = [
    ("NUMBER(38,0)", 10**38 - 1),
    ("INT", -129),
    ("NUMBER(10,2)", Decimal("-0.50")),
    ("NUMBER(38,10)", Decimal("1234567890123456789012345678.0123456789")),
    ("FLOAT", 0.1),
    ("VARCHAR", 'a "b" \\ \n é 🙂'),
    ("BOOLEAN", True),
    ("BINARY", b"\x00\xff"),
    ("DATE", date(1969, 12, 31)),
    ("TIME", time(23, 59, 58, 123456)),
    ("TIME(3)", time(1, 2, 3, 456000)),
    ("TIMESTAMP_NTZ", datetime(1969, 12, 31, 23, 59, 58, 250000)),
    ("TIMESTAMP_NTZ(3)", datetime(2024, 12, 31, 1, 2, 3, 456000)),
    ("TIMESTAMP_LTZ", datetime(2024, 2, 29, 1, 2, 3, 456789, UTC)),
    ("TIMESTAMP_TZ", datetime(2024, 2, 29, 1, 2, 3, 456789, INDIA)),
]


@pytest.fixture
def database():
    return f"TEST_{uuid.uuid4().hex[:12].upper()}"


@pytest.fixture
def connection(server, database):
    with log_in(server.url, database, paramstyle="qmark") as opened:
        yield opened
        opened.cursor().execute(f"DROP DATABASE {database}")


@pytest.fixture
def cursor(connection):
    return connection.cursor()


def bound(kind, value):
    """A datetime is bound as TIMESTAMP_NTZ unless the type is given. Version 5 then leaves out its offset."""
    if kind == "TIMESTAMP_TZ":
        return value.isoformat()
    return (kind, value) if kind == "TIMESTAMP_LTZ" else value


@pytest.mark.parametrize("result_format", ["ARROW", "JSON"])
def test_types_both_ways(cursor, result_format):
    cursor.execute(f"ALTER SESSION SET PYTHON_CONNECTOR_QUERY_RESULT_FORMAT = {result_format}")
    cursor.execute(f"CREATE TABLE t ({', '.join(f'c{i} {kind}' for i, (kind, _) in enumerate(VALUES))})")
    insert = f"INSERT INTO t VALUES ({', '.join('?' * len(VALUES))})"
    assert cursor.execute(insert, [bound(*pair) for pair in VALUES]).rowcount == 1
    cursor.execute(insert, [None] * len(VALUES))
    values, nulls = cursor.execute("SELECT * FROM t ORDER BY c0").fetchall()
    assert list(values) == [value for _, value in VALUES]
    assert values[-1].utcoffset() == INDIA.utcoffset(None)
    assert set(nulls) == {None}


def test_values_that_have_no_bind(cursor):
    row = cursor.execute("""SELECT parse_json('{"b":[1]}'), [], 'NaN'::FLOAT, '-inf'::FLOAT, NULL""").fetchone()
    assert row[:2] == ('{\n  "b": [\n    1\n  ]\n}', "[]")
    assert math.isnan(row[2])
    assert row[3:] == (-math.inf, None)


def test_binds_in_the_client(server, database, connection):
    with log_in(server.url, database) as other:
        row = other.cursor().execute("SELECT %s, %s, %s", ("it's \\ \n", 7, b"\x01")).fetchone()
    assert row == ("it's \\ \n", 7, b"\x01")


def test_a_batch(cursor):
    cursor.execute("CREATE TABLE t (n INT, label VARCHAR)")
    rows = [(n, f"row {n}" if n % 2 else None) for n in range(1000)]
    cursor.executemany("INSERT INTO t VALUES (?, ?)", rows)
    assert cursor.rowcount == len(rows)
    assert cursor.execute("SELECT * FROM t ORDER BY n").fetchall() == rows


def test_describe_runs_nothing(cursor):
    cursor.execute("CREATE TABLE t (price NUMBER(10,2), label VARCHAR)")
    price, label = cursor.describe("SELECT * FROM t")
    assert (price.name, price.precision, price.scale, label.name) == ("PRICE", 10, 2, "LABEL")
    cursor.describe("INSERT INTO t VALUES (1, 'a')")
    assert cursor.execute("SELECT * FROM t").fetchall() == []


def test_a_large_result(cursor):
    """Only the last chunk has wide numbers."""
    wide = f"iff(n < {MANY}, 1, {10**30})"
    text = f"SELECT iff(n < {MANY}, 1, n)::INT, 'row ' || n, {wide} FROM ({NUMBERED}) ORDER BY n"
    narrow = [(1, f"row {n}", 1) for n in range(1, MANY)]
    assert cursor.execute(text).fetchall() == [*narrow, (MANY, f"row {MANY}", 10**30)]
    assert len(cursor.get_result_batches()) > 1
    assert cursor.execute(text).fetch_pandas_all().iloc[:, 0].sum() == 2 * MANY - 1


def test_a_large_result_keeps_its_decimals_and_can_be_scanned(cursor):
    price = "iff(n % 7 = 0, NULL, -n / 100)::NUMBER(38, 2)"
    want = [(n, Decimal(-n) / 100 if n % 7 else None) for n in range(1, MANY + 1)]
    assert cursor.execute(f"SELECT n, {price} FROM ({NUMBERED}) ORDER BY n").fetchall() == want
    assert cursor.execute(f"SELECT * FROM TABLE(RESULT_SCAN('{cursor.sfqid}')) ORDER BY 1").fetchall() == want


def test_fetch_pandas_all(cursor):
    text = "SELECT 1 AS n, 1.5 AS price, 'a' AS label, '2024-02-29 01:02:03.5'::TIMESTAMP_NTZ AS seen"
    frame = cursor.execute(text).fetch_pandas_all()
    assert frame.to_dict("records") == [
        {"N": 1, "PRICE": 1.5, "LABEL": "a", "SEEN": pd.Timestamp("2024-02-29 01:02:03.5")}
    ]
    assert list(cursor.execute(f"{text} WHERE false").fetch_pandas_all().columns) == list(frame.columns)


def test_write_pandas(connection, cursor):
    from snowflake.connector.pandas_tools import write_pandas

    frame = pd.DataFrame({"n": [1, 2], "label": ["a", None], "share": [0.5, 1.5], "ok": [True, False]})
    assert write_pandas(connection, frame, "T", auto_create_table=True)[:3] == (True, 1, 2)
    assert write_pandas(connection, frame, "T", chunk_size=1)[:3] == (True, 2, 2)
    rows = cursor.execute('SELECT "n", "label", "share", "ok" FROM t ORDER BY 1').fetchall()
    assert rows == [(1, "a", 0.5, True)] * 2 + [(2, None, 1.5, False)] * 2


def test_put_and_get(cursor, tmp_path):
    (tmp_path / "a.csv").write_text("1,one\n")
    (tmp_path / "back").mkdir()
    cursor.execute("CREATE STAGE files")
    assert "UPLOADED" in cursor.execute(f"PUT file://{tmp_path}/a.csv @files").fetchone()
    assert "DOWNLOADED" in cursor.execute(f"GET @files file://{tmp_path}/back/").fetchone()
    assert gzip.decompress((tmp_path / "back" / "a.csv.gz").read_bytes()) == b"1,one\n"


def test_several_statements(cursor):
    cursor.execute("CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (2); SELECT sum(n) FROM t", num_statements=3)
    assert cursor.nextset().fetchall() == [(2,)]
    assert cursor.nextset().fetchall() == [(3,)]
    assert cursor.nextset() is None


def test_an_asynchronous_query(connection, cursor):
    cursor.execute_async("SELECT 6 * 7")
    cursor.get_results_from_sfqid(cursor.sfqid)
    assert cursor.fetchall() == [(42,)]

    cursor.execute_async("SELECT 1 / 0")
    eventually(lambda: connection.is_an_error(connection.get_query_status(cursor.sfqid)))
    with pytest.raises(ProgrammingError, match="Division by zero"):
        connection.get_query_status_throw_if_error(cursor.sfqid)


def test_abort(connection, cursor):
    cursor.execute_async(ENDLESS)
    assert connection.is_still_running(connection.get_query_status(cursor.sfqid))
    assert connection.cursor().abort_query(cursor.sfqid)
    assert connection.is_an_error(connection.get_query_status(cursor.sfqid))


def test_an_error(cursor):
    with pytest.raises(ProgrammingError, match="does not exist or not authorized") as failure:
        cursor.execute("SELECT * FROM missing")
    assert (failure.value.errno, failure.value.sqlstate) == (2003, "42S02")
    assert uuid.UUID(failure.value.sfqid)


def test_a_bad_parameter_fails_the_login(server, database):
    with pytest.raises(DatabaseError, match="Nowhere"):
        log_in(server.url, database, session_parameters={"TIMEZONE": "Nowhere"})


def test_the_connection_follows_the_session(connection, cursor, database):
    cursor.execute("CREATE SCHEMA other")
    assert (connection.database, connection.schema) == (database, "OTHER")
    cursor.execute("ALTER SESSION SET TIMEZONE = 'Asia/Kolkata'")
    assert cursor.execute("SELECT current_timestamp()").fetchone()[0].utcoffset() == INDIA.utcoffset(None)


DYING = """
import os, sys
from snowflake_client import log_in
connection = log_in(*sys.argv[1:])
connection.cursor().execute("BEGIN").execute("UPDATE t SET n = 100")
os._exit(0)
"""


def test_a_client_that_dies_is_rolled_back(server, database, cursor):
    cursor.execute("CREATE TABLE t AS SELECT 1::INT AS n")
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    subprocess.run([sys.executable, "-c", DYING, server.url, database], env=environment, check=True)
    cursor.execute("UPDATE t SET n = n + 1")
    assert cursor.execute("SELECT n FROM t").fetchall() == [(2,)]


def test_reads_a_table_of_databricks(sql, schema, cursor):
    sql("CREATE TABLE t AS SELECT 1Y AS n, 0.5F AS share, array(1, 2) AS list, named_struct('a', 'b') AS pair")
    n, share, listed, pair = cursor.execute(f"SELECT * FROM {schema}.t").fetchone()
    assert (n, share, json.loads(listed), json.loads(pair)) == (1, 0.5, [1, 2], {"a": "b"})
