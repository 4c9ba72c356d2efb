"""The Statement Execution API: running, waiting, cancelling, and every form of result."""

import csv
import io
import json
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest
import requests
from databricks.sdk.errors import BadRequest, InvalidParameterValue, NotFound
from databricks.sdk.service.sql import (
    Disposition,
    ExecuteStatementRequestOnWaitTimeout,
    Format,
    QueryFilter,
    QueryStatus,
    QueryTag,
    ServiceErrorCode,
    StatementParameterListItem,
    StatementState,
)
from harness import StatementFailed, connect, running

PATH = "/api/2.0/sql/statements"
SLOW = "SELECT count(*) FROM range(2000000) AS a(x), range(1000000) AS b(y) WHERE (x * y) % 1009 = 7"
LINKS = {"disposition": Disposition.EXTERNAL_LINKS}
SEVERAL_CHUNKS = 100_000


def padded(count):
    """Rows of 112 bytes."""
    return f"SELECT id, repeat('x', 100) AS pad FROM range({count}) AS r(id) ORDER BY id"


def until(fetch, done):
    deadline = time.monotonic() + 60
    while not done(found := fetch()):
        assert time.monotonic() < deadline, found
        time.sleep(0.02)
    return found


def settled(api, statement_id):
    unfinished = (StatementState.PENDING, StatementState.RUNNING)
    return until(lambda: api.get_statement(statement_id), lambda reply: reply.status.state not in unfinished)


def downloads(api, response):
    """Yields each link with its content, fetched without a token."""
    chunk = response.result
    while True:
        [link] = chunk.external_links
        reply = requests.get(link.external_link, timeout=60)
        assert reply.status_code == 200
        yield link, reply.content
        if link.next_chunk_index is None:
            return
        chunk = api.get_statement_result_chunk_n(response.statement_id, link.next_chunk_index)


@pytest.fixture
def api(w):
    return w.statement_execution


@pytest.fixture
def post(server, warehouse_id):
    """Sends a request as it stands, without the SDK's types in between."""

    def send(headers=None, **fields):
        body = {"warehouse_id": warehouse_id, "statement": "SELECT 1 AS n", **fields}
        return requests.post(server.url + PATH, json=body, headers=headers, timeout=60)

    return send


@pytest.fixture
def slow(api, warehouse_id):
    statement_id = api.execute_statement(SLOW, warehouse_id, wait_timeout="0s").statement_id
    yield statement_id
    api.cancel_execution(statement_id)


def test_whole_reply(post):
    reply = post().json()
    assert uuid.UUID(reply.pop("statement_id")).version == 4
    chunk = {"chunk_index": 0, "row_offset": 0, "row_count": 1}
    column = {"name": "n", "type_text": "INT", "type_name": "INT", "position": 0}
    assert reply == {
        "status": {"state": "SUCCEEDED"},
        "manifest": {
            "format": "JSON_ARRAY",
            "schema": {"column_count": 1, "columns": [column]},
            "total_chunk_count": 1,
            "chunks": [chunk],
            "total_row_count": 1,
            "truncated": False,
        },
        "result": chunk | {"data_array": [["1"]]},
    }


@pytest.mark.parametrize(
    ("expression", "type_text", "type_name", "value"),
    [
        ("NULL", "VOID", "NULL", None),
        ("true", "BOOLEAN", "BOOLEAN", "true"),
        ("CAST(-1 AS TINYINT)", "TINYINT", "BYTE", "-1"),
        ("CAST(2 AS SMALLINT)", "SMALLINT", "SHORT", "2"),
        ("9223372036854775807", "BIGINT", "LONG", "9223372036854775807"),
        ("CAST(0.1 AS FLOAT)", "FLOAT", "FLOAT", "0.1"),
        ("CAST(10000000 AS DOUBLE)", "DOUBLE", "DOUBLE", "1.0E7"),
        ("CAST('-Infinity' AS DOUBLE)", "DOUBLE", "DOUBLE", "-Infinity"),
        ("CAST(-0.5 AS DECIMAL(38,20))", "DECIMAL(38,20)", "DECIMAL", "-0.50000000000000000000"),
        ("'é\"😀'", "STRING", "STRING", 'é"😀'),
        ("CAST('a' AS VARCHAR(3))", "STRING", "STRING", "a"),
        ("CAST('hi' AS BINARY)", "BINARY", "BINARY", "aGk="),
        ("DATE '2024-02-29'", "DATE", "DATE", "2024-02-29"),
        ("TIMESTAMP '2024-03-01 12:30:00'", "TIMESTAMP", "TIMESTAMP", "2024-03-01T12:30:00.000Z"),
        ("TIMESTAMP_NTZ '1969-03-01 12:30:00.00012'", "TIMESTAMP_NTZ", "TIMESTAMP_NTZ", "1969-03-01T12:30:00.000120"),
        ("INTERVAL '1-2' YEAR TO MONTH", "INTERVAL YEAR TO MONTH", "INTERVAL", "INTERVAL '1-2' YEAR TO MONTH"),
        ("INTERVAL '3' DAY", "INTERVAL DAY", "INTERVAL", "INTERVAL '3' DAY"),
        ("make_interval(0, 1, 0, 2)", "INTERVAL", "INTERVAL", "1 months 2 days"),
        ("array(1, NULL)", "ARRAY<INT>", "ARRAY", '["1",null]'),
        ("map('k', array(true))", "MAP<STRING, ARRAY<BOOLEAN>>", "MAP", '{"k":["true"]}'),
        ("named_struct('zip', 7)", "STRUCT<zip: INT>", "STRUCT", '{"zip":"7"}'),
    ],
)
def test_types_and_their_spelling(post, expression, type_text, type_name, value):
    reply = post(statement=f"SELECT {expression} AS v").json()
    assert reply["status"] == {"state": "SUCCEEDED"}
    [column] = reply["manifest"]["schema"]["columns"]
    assert (column["type_text"], column["type_name"]) == (type_text, type_name)
    assert column.get("type_interval_type", "") == type_text.partition("INTERVAL ")[2]
    assert reply["result"]["data_array"] == [[value]]


def test_decimal_has_precision_and_scale(sql):
    [column] = sql.response("SELECT CAST(1 AS DECIMAL(9,0))").manifest.schema.columns
    assert (column.type_precision, column.type_scale) == (9, 0)


@pytest.mark.parametrize("disposition", ["INLINE", "EXTERNAL_LINKS"])
def test_no_rows_means_no_chunks(post, disposition):
    reply = post(statement="SELECT 1 AS n WHERE false", disposition=disposition).json()
    assert (reply["result"], reply["manifest"]["total_chunk_count"]) == ({}, 0)
    assert reply["manifest"]["schema"]["column_count"] == 1


def test_commands_and_the_default_schema(sql, schema, post):
    created = sql.response("CREATE TABLE t (n INT)")
    assert (created.manifest.schema.as_dict(), created.result.as_dict()) == ({"column_count": 0}, {})
    assert sql("INSERT INTO t VALUES (1), (2)") == [["2", "2"]]
    assert sql.response("INSERT INTO t VALUES (3)", row_limit=0).manifest.truncated
    assert post(statement=f"SELECT count(*) FROM {schema}.t").json()["result"]["data_array"] == [["3"]]


def test_sql_error_is_a_failed_state(sql, api):
    with pytest.raises(StatementFailed, match=r"^\[PARSE_SYNTAX_ERROR\].*SQLSTATE: 42601") as caught:
        sql("SELEC 1")
    response = caught.value.response
    assert (response.status.error.error_code, response.status.sql_state) == (ServiceErrorCode.BAD_REQUEST, "42601")
    assert (response.manifest, response.result) == (None, None)
    assert api.get_statement(response.statement_id) == response
    with pytest.raises(BadRequest, match="FAILED"):
        api.get_statement_result_chunk_n(response.statement_id, 0)


def test_parameters_are_values_not_text(sql):
    parameters = [
        StatementParameterListItem(name="who", value="O'Hara; --"),
        StatementParameterListItem(name="n", value="41", type="INT"),
        StatementParameterListItem(name="empty", value=""),
        StatementParameterListItem(name="nothing"),
    ]
    rows = sql("SELECT :who, :n + 1, :empty, :nothing, ':who'", parameters=parameters)
    assert rows == [["O'Hara; --", "42", "", None, ":who"]]


def test_numbers_may_be_quoted_or_not(post):
    parameters = [{"name": "n", "value": 7, "type": "INT"}]
    reply = post(statement="SELECT :n FROM range(3)", parameters=parameters, row_limit="1", wait_timeout="30.0s")
    assert reply.json()["result"]["data_array"] == [["7"]]


@pytest.mark.parametrize(("limit", "count", "truncated"), [(0, 0, True), (9, 9, True), (10, 10, False)])
def test_row_limit(sql, limit, count, truncated):
    manifest = sql.response("SELECT * FROM range(10)", row_limit=limit).manifest
    assert (manifest.total_row_count, manifest.truncated) == (count, truncated)


def test_row_limit_stops_an_endless_query(sql):
    assert sql("SELECT * FROM range(1000000000000)", row_limit=2) == [["0"], ["1"]]


@pytest.mark.parametrize("disposition", list(Disposition))
def test_byte_limit_truncates(sql, disposition):
    manifest = sql.response(padded(100), byte_limit=1000, disposition=disposition).manifest
    assert (manifest.total_row_count, manifest.truncated) == (8, True)


def test_inline_result_past_25_mib_fails(sql):
    with pytest.raises(StatementFailed, match="Inline byte limit exceeded"):
        sql(padded(240_000))
    assert sql.response(padded(230_000)).manifest.total_row_count == 230_000
    assert sql.response(padded(240_000), byte_limit=25 << 20).manifest.truncated


def test_inline_chunks_come_in_any_order(w, sql, api):
    response = sql.response(padded(SEVERAL_CHUNKS))
    infos = response.manifest.chunks
    assert len(infos) == response.manifest.total_chunk_count > 1
    assert sum(info.row_count for info in infos) == SEVERAL_CHUNKS
    for info in reversed(infos):
        chunk = api.get_statement_result_chunk_n(response.statement_id, info.chunk_index)
        assert [int(row[0]) for row in chunk.data_array] == [info.row_offset + i for i in range(info.row_count)]
        assert chunk.next_chunk_index == (None if info is infos[-1] else info.chunk_index + 1)
    assert chunk == response.result
    assert w.api_client.do("GET", chunk.next_chunk_internal_link)["row_offset"] == infos[1].row_offset
    for index in (-1, len(infos), "first"):
        with pytest.raises(InvalidParameterValue, match="chunk_index"):
            api.get_statement_result_chunk_n(response.statement_id, index)


def ids_in(result_format, body, first):
    if result_format == Format.ARROW_STREAM:
        return pa.ipc.open_stream(body).read_all()["id"].to_pylist()
    if result_format == Format.JSON_ARRAY:
        return [int(row[0]) for row in json.loads(body)]
    rows = csv.reader(io.StringIO(body.decode()))
    if first:
        assert next(rows) == ["id", "pad"]
    return [int(row[0]) for row in rows]


@pytest.mark.parametrize("result_format", list(Format))
def test_links_cover_the_result(sql, api, result_format):
    response = sql.response(padded(SEVERAL_CHUNKS), format=result_format, **LINKS)
    ids, sizes = [], []
    for link, body in downloads(api, response):
        found = ids_in(result_format, body, first=not ids)
        assert (link.chunk_index, link.row_offset, link.row_count) == (len(sizes), len(ids), len(found))
        assert link.byte_count == len(body)
        ids += found
        sizes.append(len(body))
    assert ids == list(range(SEVERAL_CHUNKS))
    assert len(sizes) > 1
    assert [chunk.byte_count for chunk in response.manifest.chunks] == sizes
    assert (response.manifest.format, response.manifest.total_byte_count) == (result_format, sum(sizes))


def test_arrow_keeps_types(sql, api):
    statement = """SELECT NULL AS z, CAST(2.5 AS DECIMAL(4,2)) AS d, DATE '2024-02-29' AS day,
        TIMESTAMP '2024-03-01 12:30:00' AS ts, array(1, NULL) AS a, map('k', 1) AS m, named_struct('zip', 7) AS s"""
    [(_, body)] = downloads(api, sql.response(statement, format=Format.ARROW_STREAM, **LINKS))
    table = pa.ipc.open_stream(body).read_all()
    table.validate(full=True)
    moment = datetime(2024, 3, 1, 12, 30, tzinfo=UTC)
    want = [None, Decimal("2.50"), date(2024, 2, 29), moment, [1, None], [("k", 1)], {"zip": 7}]
    assert [column[0].as_py() for column in table.columns] == want
    assert table.schema.field("ts").type == pa.timestamp("us", "Etc/UTC")
    assert table.schema.field("m").metadata[b"Spark:DataType:SqlName"] == b"MAP<STRING, INT>"


@pytest.mark.parametrize(
    ("result_format", "want"),
    [(Format.CSV, b'n,s,z\n1,"a,""b",null\n'), (Format.JSON_ARRAY, b'[["1","a,\\"b",null]]')],
)
def test_text_formats(sql, api, result_format, want):
    response = sql.response("SELECT 1 AS n, 'a,\"b' AS s, NULL AS z", format=result_format, **LINKS)
    assert [body for _, body in downloads(api, response)] == [want]


def test_link_works_only_as_given(sql):
    [link] = sql.response("SELECT 1", **LINKS).result.external_links
    assert timedelta(0) < datetime.fromisoformat(link.expiration) - datetime.now(UTC) <= timedelta(minutes=15)
    url = link.external_link
    for changed in (url.partition("?")[0], url.replace("expires=", "expires=9"), url.replace("/0?", "/1?")):
        assert requests.get(changed, timeout=60).status_code == 403
    assert requests.get(url, headers={"Authorization": "Bearer test"}, timeout=60).status_code == 400
    assert requests.get(url, timeout=60).json() == [["1"]]


def test_link_names_the_host_that_was_called(post):
    reply = post({"Host": "localhost:1234", "X-Forwarded-Proto": "https"}, disposition="EXTERNAL_LINKS").json()
    assert reply["result"]["external_links"][0]["external_link"].startswith("https://localhost:1234/")


def test_no_wait_is_pending_and_keeps_its_format(api, warehouse_id):
    first = api.execute_statement("SELECT 1 AS n", warehouse_id, wait_timeout="0s", format=Format.CSV, **LINKS)
    assert (first.status.state, first.manifest) == (StatementState.PENDING, None)
    assert [body for _, body in downloads(api, settled(api, first.statement_id))] == [b"n\n1\n"]


def test_slow_statement_blocks_nobody_and_is_cancelled(api, sql, slow):
    until(lambda: api.get_statement(slow).status.state, lambda state: state == StatementState.RUNNING)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(sql, [f"SELECT {n}" for n in range(40)])) == [[[str(n)]] for n in range(40)]
    api.cancel_execution(slow)
    assert settled(api, slow).status.as_dict() == {"state": "CANCELED"}


def test_wait_timeout_continues_or_cancels(api, warehouse_id):
    actions = ExecuteStatementRequestOnWaitTimeout
    with ThreadPoolExecutor() as pool:
        continued, cancelled = pool.map(
            lambda action: api.execute_statement(SLOW, warehouse_id, wait_timeout="5s", on_wait_timeout=action),
            [actions.CONTINUE, actions.CANCEL],
        )
    api.cancel_execution(continued.statement_id)
    assert (continued.status.state, cancelled.status.state) == (StatementState.RUNNING, StatementState.CANCELED)


def test_cancel_keeps_a_result_and_delete_drops_it(w, api, sql):
    response = sql.response("SELECT 1")
    api.cancel_execution(response.statement_id)
    assert api.get_statement(response.statement_id) == response
    w.api_client.do("DELETE", f"{PATH}/{response.statement_id}")
    closed = api.get_statement(response.statement_id)
    assert (closed.status.state, closed.result) == (StatementState.CLOSED, None)


def test_history_has_the_statement_and_its_tags(w, sql):
    tags = [QueryTag("team", "old"), QueryTag("team", "eng"), *(QueryTag(f"k{n}") for n in range(25))]
    only = QueryFilter(statement_ids=[sql.response("SELECT * FROM range(3)", query_tags=tags).statement_id])
    [query] = until(
        lambda: w.query_history.list(filter_by=only).res,
        lambda found: found and found[0].status == QueryStatus.FINISHED,
    )
    assert (query.query_text, query.rows_produced) == ("SELECT * FROM range(3)", 3)
    assert (len(query.query_tags), query.query_tags[0]) == (20, QueryTag("team", "eng"))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"warehouse_id": None}, "warehouse_id"),
        ({"statement": ""}, "statement"),
        ({"wait_timeout": "4s"}, "between 5 seconds and 50 seconds"),
        ({"wait_timeout": "51s"}, "between 5 seconds and 50 seconds"),
        ({"wait_timeout": "-5s"}, "between 5 seconds and 50 seconds"),
        ({"wait_timeout": "10"}, "wait_timeout"),
        ({"wait_timeout": "6000ms"}, "wait_timeout"),
        ({"on_wait_timeout": "WAIT"}, "on_wait_timeout"),
        ({"format": "ARROW_STREAM"}, "EXTERNAL_LINKS"),
        ({"format": "CSV", "disposition": "INLINE"}, "EXTERNAL_LINKS"),
        ({"format": "XML"}, "format"),
        ({"disposition": "EMAIL"}, "disposition"),
        ({"row_limit": -1}, "row_limit"),
        ({"byte_limit": 1.5}, "byte_limit"),
        ({"parameters": [{"value": "1"}]}, "name"),
        ({"parameters": [{"name": "a"}, {"name": "a"}]}, "more than once"),
        ({"parameters": [{"name": "a", "type": "array<int>"}]}, "ARRAY"),
        ({"query_tags": [{"value": "x"}]}, "key"),
    ],
)
def test_bad_request(post, fields, cause):
    reply = post(**fields)
    assert (reply.status_code, reply.json()["error_code"]) == (400, "INVALID_PARAMETER_VALUE")
    assert cause in reply.json()["message"]


@pytest.mark.parametrize(
    "fields", [{"statement": 1}, {"row_limit": "many"}, {"parameters": [{"name": "a", "value": [1]}]}]
)
def test_malformed_request(post, fields):
    reply = post(**fields)
    assert (reply.status_code, reply.json()["error_code"]) == (400, "MALFORMED_REQUEST")


@pytest.mark.parametrize(("field", "value"), [("result_cache", "s")])
def test_missing_option_is_named(post, field, value):
    reply = post(**{field: value})
    assert (reply.status_code, reply.json()["error_code"]) == (501, "NOT_IMPLEMENTED")
    assert field in reply.json()["message"]


def test_text_of_up_to_16_mib(sql):
    longest = "SELECT 1".ljust(16 << 20)
    assert sql(longest) == [["1"]]
    with pytest.raises(InvalidParameterValue, match="16 MiB"):
        sql(longest + " ")


def test_unknown_warehouse_or_statement(api, sql):
    with pytest.raises(NotFound):
        api.execute_statement("SELECT 1", "00000000deadbeef")
    same_replica = sql.response("SELECT 1").statement_id[:8] + str(uuid.uuid4())[8:]
    for unknown in ("nonsense", str(uuid.uuid4()), same_replica):
        for call in (api.get_statement, api.cancel_execution):
            with pytest.raises(NotFound, match=unknown):
                call(unknown)


@pytest.mark.lake
def test_results_end_with_a_reset_or_the_process(tmp_path):
    def submit(server):
        w = connect(server.url)
        warehouse = next(iter(w.warehouses.list())).id
        text = "SELECT repeat('x', 1000) FROM range(60000)"  # more than stays in memory
        options = {"wait_timeout": "50s", "disposition": Disposition.EXTERNAL_LINKS, "format": Format.ARROW_STREAM}
        return w.statement_execution.execute_statement(text, warehouse, **options).statement_id

    def spooled():
        return len(list(tmp_path.glob("data/warehouse/replicas/*/*.result")))

    with running(tmp_path) as server:
        before_reset = submit(server)
        assert spooled() == 1
        requests.post(f"{server.url}/_tarn/reset", timeout=60).raise_for_status()
        assert spooled() == 0
        with pytest.raises(NotFound, match="reset"):
            connect(server.url).statement_execution.get_statement(before_reset)
        before_stop = submit(server)
    assert spooled() == 0
    with running(tmp_path) as server, pytest.raises(NotFound, match="has stopped"):
        connect(server.url).statement_execution.get_statement(before_stop)
