#!/usr/bin/env python3
"""Times `dbt build` of 50 small models through dbt-databricks, and how much of it is spent waiting for Tarn.

    .tools/dbt/bin/python benchmarks/dbt_build.py [bin/tarn]

dbt reaches Tarn through a relay, which notes when any of its requests awaits an answer.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from relay import Relay
from server import Server

MODELS = 50
CHAINS = 5
# Of every five models, two are views, two are tables and one is merged into.
CONFIGS = ["materialized='view'", "materialized='table'"] * 2 + ["materialized='incremental', unique_key='id'"]
PROJECT = "name: bench\nprofile: tarn\nflags: {send_anonymous_usage_stats: false}\n"


def write_project(folder: Path) -> None:
    """Makes a seed of 100 rows, and chains of models that each read the one before."""
    for part in ("models", "seeds"):
        (folder / part).mkdir(parents=True)
    (folder / "dbt_project.yml").write_text(PROJECT)
    rows = "".join(f"{n},item {n % 7},{n * 3}\n" for n in range(100))
    (folder / "seeds" / "orders.csv").write_text("id,item,amount\n" + rows)
    for n in range(MODELS):
        config = CONFIGS[n // CHAINS % len(CONFIGS)]
        parent = f"model_{n - CHAINS}" if n >= CHAINS else "orders"
        query = "select id, item, amount + 1 as amount from {{ ref('" + parent + "') }} where id >= 0"
        (folder / "models" / f"model_{n}.sql").write_text("{{ config(" + config + ") }}\n" + query + "\n")


def write_profile(folder: Path, binary: str, port: int, authority: Path) -> None:
    command = [binary, "connect", "dbt", "--url", f"https://127.0.0.1:{port}", "--ca-cert", str(authority)]
    (folder / "profiles.yml").write_bytes(subprocess.check_output([*command, "--schema", "bench"]))


def build(project: Path, authority: Path, threads: int) -> tuple[float, float]:
    """Gives the seconds of the whole command, and those after dbt has started and parsed the project."""
    environment = {name: os.environ[name] for name in ("PATH", "HOME")}
    environment.update(DO_NOT_TRACK="1", SSL_CERT_FILE=str(authority), REQUESTS_CA_BUNDLE=str(authority))
    command = [sys.executable, "-c", "from dbt.cli.main import cli; cli()", "build", "-q", "--threads", str(threads)]
    began = time.perf_counter()
    subprocess.run(command, cwd=project, env=environment, check=True)
    whole = time.perf_counter() - began
    return whole, json.loads((project / "target" / "run_results.json").read_text())["elapsed_time"]


def measure(binary: str, threads: int, folder: Path) -> None:
    server = Server(shlex.quote(binary) + " up --data-dir {dir} --port {port}", folder / "data")
    client = server.start()
    try:
        project, authority, relay = folder / "project", folder / "data" / "gateway" / "ca.pem", Relay(server.port)
        write_project(project)
        write_profile(project, binary, relay.port, authority)
        for label in ("first", "second"):
            relay.forget()
            whole, running = build(project, authority, threads)
            waiting = relay.seconds_waited()
            figures = f"{whole:.1f} | {running:.1f} | {waiting:.2f} | {waiting / whole:.0%} | {waiting / running:.0%}"
            print(f"| {label} | {threads} | {figures} |", flush=True)
        total = client.sql(f"SELECT sum(amount) FROM main.bench.model_{MODELS - 1}")
        if total != [[str(sum(n * 3 + MODELS // CHAINS for n in range(100)))]]:
            raise SystemExit(f"the last model adds up to {total}")
    finally:
        server.kill()


def main() -> None:
    binary = sys.argv[1] if len(sys.argv) > 1 else "bin/tarn"
    print("| build | threads | whole, s | running, s | waiting, s | of the whole | of running |")
    print("|---" * 7 + "|")
    for threads in (4, 1):
        with tempfile.TemporaryDirectory() as folder:
            measure(binary, threads, Path(folder))


if __name__ == "__main__":
    main()
