#!/usr/bin/env python3
"""Times a million rows on their way to Python as Arrow: through Databricks' SQL connector, and from DuckDB in process.

    arrow_fetch.py 'bin/tarn up --data-dir {dir} --port {port}'

Both read the same Parquet files, in turns, and must give the same rows. Prints medians in milliseconds as JSON.
Needs databricks-sql-connector, duckdb and pyarrow.
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import databricks.sql
import duckdb
import pyarrow as pa

from server import Server

ROWS = 1_000_000
RUNS = 15
FILL = f"""CREATE TABLE b.s.wide AS
    SELECT id, id / 7 AS ratio, CAST(id % 100000 / 100 AS DECIMAL(12, 2)) AS price,
           date_add(DATE '2020-01-01', CAST(id % 2000 AS INT)) AS day, concat('row ', id) AS label
    FROM range({ROWS}) AS r(id)"""


def connect(port: int, warehouse: str) -> Any:
    host, path = f"http://127.0.0.1:{port}", f"/sql/1.0/warehouses/{warehouse}"
    return databricks.sql.connect(host, path, "any", _connection_uri=host + path, enable_telemetry=False)


def time_in_turns(fetches: dict[str, Callable[[], pa.Table]]) -> dict[str, float]:
    took: dict[str, list[float]] = {}
    for _ in range(RUNS):
        for name, fetch in fetches.items():
            began, cpu_began = time.perf_counter(), time.process_time()
            fetch()
            took.setdefault(name, []).append(time.perf_counter() - began)
            took.setdefault(f"{name}_client_cpu", []).append(time.process_time() - cpu_began)
    return {name: round(statistics.median(seconds) * 1000, 1) for name, seconds in took.items()}


def compare(cursor: Any, files: list[str]) -> dict[str, float]:
    engine = duckdb.connect()

    def from_tarn() -> pa.Table:
        return cursor.execute("SELECT * FROM b.s.wide").fetchall_arrow()

    def from_duckdb() -> pa.Table:
        return engine.read_parquet(files).to_arrow_table()

    got, want = from_tarn().sort_by("id"), from_duckdb().sort_by("id")
    if got.num_rows != ROWS or got.columns != want.columns:
        raise SystemExit("wrong answer: Tarn's rows are not DuckDB's")
    figures = time_in_turns({"tarn": from_tarn, "duckdb": from_duckdb})
    return {**figures, "ratio": round(figures["tarn"] / figures["duckdb"], 2)}


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(sys.argv[1], Path(scratch))
        client = server.start()
        try:
            client.create_schema("b", "s")
            client.sql(FILL)
            table = client.call("GET", "/api/2.1/unity-catalog/tables/b.s.wide")["table_id"]
            files = sorted(map(str, Path(scratch).glob(f"lake/**/{table}/*.parquet")))
            with connect(server.port, client.warehouse) as connection, connection.cursor() as cursor:
                print(json.dumps(compare(cursor, files)))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
