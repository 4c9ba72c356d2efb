"""delta-rs over s3:// and SQL write to one table at once, with no lock service and no unsafe option."""

import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake
from s3_tools import new_bucket, s3_client, storage_options

ROUNDS = 15

# Appends a row for each line of its input, and then echoes the line.
WRITER = """
import json, sys
import pyarrow as pa
from deltalake import write_deltalake

location, options, name = sys.argv[1:]
for line in sys.stdin:
    row = pa.table({"writer": [name], "n": [int(line)]})
    write_deltalake(location, row, mode="append", storage_options=json.loads(options))
    print(line, end="", flush=True)
"""


def test_two_delta_rs_processes_and_sql_lose_no_row(server, sql):
    options = storage_options(server.url)
    location = f"s3://{new_bucket(s3_client(options))}/events"
    write_deltalake(location, pa.table({"writer": ["first"], "n": [0]}), storage_options=options)
    sql(f"CREATE TABLE events LOCATION '{location}'")

    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        command = [sys.executable, "-c", WRITER, location, json.dumps(options)]
        writers = [stack.enter_context(subprocess.Popen([*command, name], **pipes)) for name in ("one", "two")]
        # Each round starts all three together, so that they race for a version however slow the machine is.
        for n in range(ROUNDS):
            for writer in writers:
                writer.stdin.write(f"{n}\n")
            sql(f"INSERT INTO events VALUES ('sql', {n})")
            assert [writer.stdout.readline() for writer in writers] == [f"{n}\n"] * 2

    want = Counter([("first", 0)] + [(name, n) for name in ("one", "two", "sql") for n in range(ROUNDS)])
    assert Counter((name, int(n)) for name, n in sql("SELECT writer, n FROM events")) == want
    table = DeltaTable(location, storage_options=options)
    assert Counter((row["writer"], row["n"]) for row in table.to_pyarrow_table(engine="datafusion").to_pylist()) == want
    assert table.version() >= 3 * ROUNDS
