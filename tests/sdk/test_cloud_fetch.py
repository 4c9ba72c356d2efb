"""Databricks' SQL connector for Python downloads a large result through links, unless it is told not to."""

from decimal import Decimal

import pytest
import requests
from databricks import sql as connector

ROWS = 100_000
LARGE = f"SELECT id, CAST(id / 100 AS DECIMAL(9, 2)), repeat('x', 100) FROM range({ROWS}) ORDER BY id"


@pytest.fixture
def connect(server, warehouse_id):
    path = f"/sql/1.0/warehouses/{warehouse_id}"

    def open_connection(url=server.url, **options):
        return connector.connect(url, path, "any", _connection_uri=url + path, enable_telemetry=False, **options)

    return open_connection


def links_of(cursor):
    return [link.fileLink for link in getattr(cursor.active_result_set.results, "result_links", [])]


@pytest.mark.parametrize("downloads", [True, False])
def test_a_large_result_is_the_same_either_way(connect, downloads):
    with connect(use_cloud_fetch=downloads) as connection, connection.cursor(arraysize=30_001) as cursor:
        cursor.execute(LARGE)
        assert len(links_of(cursor)) == (4 if downloads else 0)
        assert [tuple(row) for row in cursor.fetchmany(2)] == [(0, 0, "x" * 100), (1, Decimal("0.01"), "x" * 100)]
        assert cursor.fetchall_arrow().column("id").to_pylist() == list(range(2, ROWS))
        assert cursor.fetchall() == []


def test_links_keep_the_tls_of_the_connection(connect, server, tmp_path):
    authority = tmp_path / "ca.pem"
    authority.write_bytes(requests.get(f"{server.url}/_tarn/ca.pem", timeout=60).content)
    url = server.url.replace("http:", "https:")
    with connect(url, _tls_trusted_ca_file=str(authority)) as connection, connection.cursor() as cursor:
        assert links_of(cursor.execute(LARGE))[0].startswith(url)
        assert cursor.fetchall_arrow().num_rows == ROWS


def test_a_statement_in_the_background_gives_links_too(connect):
    with connect() as connection, connection.cursor() as cursor:
        cursor.execute_async(LARGE)
        cursor.get_async_execution_result()
        assert len(links_of(cursor)) == 4
        assert cursor.fetchall_arrow().column("id").to_pylist() == list(range(ROWS))


@pytest.mark.parametrize(
    ("text", "count"), [("SELECT 1", 1), (f"SELECT INTERVAL 1 YEAR, repeat('x', 100) FROM range({ROWS})", ROWS)]
)
def test_a_small_result_or_one_that_must_be_converted_goes_inline(connect, text, count):
    with connect() as connection, connection.cursor() as cursor:
        cursor.execute(text)
        assert (links_of(cursor), cursor.fetchall_arrow().num_rows) == ([], count)


def test_a_link_is_for_one_chunk_and_ends_with_its_result(connect):
    with connect() as connection:
        with connection.cursor() as cursor:
            link = links_of(cursor.execute(LARGE))[0]
            assert requests.get(link, timeout=60).status_code == 200
            assert requests.get(link.replace("/0?", "/1?"), timeout=60).status_code == 403
        assert "no result to fetch" in requests.get(link, timeout=60).text
