#!/usr/bin/env python3
"""Times Snowflake's Python connector, its Go driver and bare HTTP against each server given.

    snowflake_latency.py 'tarn=bin/tarn up --data-dir {dir} --port {port}' ['other=COMMAND' ...]

Prints a table of medians in milliseconds, then the same as one line of JSON.
Needs snowflake-connector-python[pandas].
"""

import http.client
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from server import Server

# Left alone, the connector probes cloud metadata addresses at login.
os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

import snowflake.connector

Clock = Callable[[], float]

ROWS = 100_000
DIGITS = "(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))"
FILL = f"""CREATE TABLE wide AS SELECT id, id * 2 AS twice, 'row ' || id::VARCHAR AS label FROM (
    SELECT (a.n + 10 * b.n + 100 * c.n + 1000 * d.n + 10000 * e.n)::INT AS id
    FROM {DIGITS} a(n), {DIGITS} b(n), {DIGITS} c(n), {DIGITS} d(n), {DIGITS} e(n))"""


def await_port(server: Server) -> None:
    deadline = time.monotonic() + 120
    while server.process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", server.port)) == 0:
                return
        time.sleep(0.05)
    raise SystemExit(f"no answer from {' '.join(server.argv)}")


def log_in(port: int) -> Any:
    login = {"account": "any", "user": "any", "password": "any", "database": "B", "schema": "S"}
    return snowflake.connector.connect(
        host="127.0.0.1",
        port=port,
        protocol="http",
        login_timeout=10,
        session_parameters={"CLIENT_TELEMETRY_ENABLED": False},
        **login,
    )


def median_ms(runs: int, step: Callable[[], object], want: object, clock: Clock = time.perf_counter) -> float:
    took = []
    for _ in range(runs):
        began = clock()
        got = step()
        took.append((clock() - began) * 1000)
        if got != want:
            raise SystemExit(f"wrong answer: got {got}, want {want}")
    return round(statistics.median(took), 2)


class Wire:
    """Makes a driver's calls and decodes no rows, so that what is timed is the server."""

    def __init__(self, port: int, token: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {"Authorization": f'Snowflake Token="{token}"', "Content-Type": "application/json"}

    def fetch(self, query: str) -> int:
        """Receives the answer and every chunk, and tells how many rows the server says that they hold."""
        path = f"/queries/v1/query-request?requestId={uuid.uuid4()}"
        self.connection.request("POST", path, json.dumps({"sqlText": query}).encode(), self.headers)
        answer = json.loads(self.connection.getresponse().read())["data"]
        for chunk in answer.get("chunks") or []:
            link = urlsplit(chunk["url"])
            self.connection.request("GET", f"{link.path}?{link.query}")
            download = self.connection.getresponse()
            if not download.read() or download.status != 200:
                raise SystemExit(f"a chunk's download gave HTTP {download.status}")
        return int(answer["total"])


def measure_on_the_wire(wire: Wire) -> dict[str, float]:
    return {
        "http_select_1": median_ms(300, lambda: wire.fetch("SELECT 1"), 1),
        "http_fetch_100k": median_ms(51, lambda: wire.fetch("SELECT * FROM wide"), ROWS),
    }


def measure_in_go(port: int) -> dict[str, float]:
    module = Path(__file__).parent.parent / "tests" / "snowflake"
    figures: dict[str, float] = json.loads(subprocess.check_output(["go", "run", "./latency", str(port)], cwd=module))
    return figures


def measure(server: Server) -> dict[str, float]:
    server.launch()
    try:
        await_port(server)
        with log_in(server.port) as connection:
            run = connection.cursor().execute
            run(FILL)

            def count_rows() -> int:
                return len(run("SELECT * FROM wide").fetchall())

            return {
                "select_1": median_ms(300, lambda: run("SELECT 1").fetchall(), [(1,)]),
                "fetch_100k_rows": median_ms(15, count_rows, ROWS),
                "of_it_client_cpu": median_ms(15, count_rows, ROWS, time.process_time),
                "fetch_100k_pandas": median_ms(15, lambda: len(run("SELECT * FROM wide").fetch_pandas_all()), ROWS),
                **measure_on_the_wire(Wire(server.port, connection.rest.token)),
                **measure_in_go(server.port),
            }
    finally:
        server.kill()


def main() -> None:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        commands = (argument.split("=", 1) for argument in sys.argv[1:])
        results = {name: measure(Server(command, Path(scratch, name))) for name, command in commands}
    print(f"{'':18}" + "".join(f"{name:>12}" for name in results))
    for figure in next(iter(results.values())):
        print(f"{figure:18}" + "".join(f"{column[figure]:>12}" for column in results.values()))
    print(json.dumps(results))


if __name__ == "__main__":
    main()
