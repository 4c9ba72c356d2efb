"""Connects Databricks' SQL connector to Tarn, and runs the drivers' shared suite through it."""

import ast
import json
import math
import time
from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache
from typing import Any

from databricks import sql
from databricks.sdk import WorkspaceClient
from databricks.sql.client import Connection, Cursor
from databricks.sql.exc import DatabaseError
from databricks.sql.parameters import native
from harness import ROOT, settings

Json = dict[str, Any]

SUITE = ROOT / "tests" / "drivers" / "databricks" / "suite.json"
PATIENCE_SECONDS = 60

# These make the value that a user would pass. The connector infers its type, unless it is told.
MAKERS: dict[str, Callable[[Any], Any]] = {
    "VOID": lambda _: None,
    "BOOLEAN": lambda text: text == "true",
    "TINYINT": lambda text: native.TinyIntParameter(int(text)),
    "SMALLINT": lambda text: native.SmallIntParameter(int(text)),
    "INT": int,
    "BIGINT": int,
    "FLOAT": lambda text: native.FloatParameter(float(text)),
    "DOUBLE": float,
    "DECIMAL": Decimal,
    "STRING": str,
    "DATE": date.fromisoformat,
    "TIMESTAMP": lambda text: datetime.fromisoformat(text).replace(tzinfo=UTC),
}


@cache
def printed_settings(url: str) -> Json:
    """The settings in the program that `tarn connect` prints."""
    program = ast.parse(settings(url, "python-sql"))
    return next(dict(ast.literal_eval(line.value)) for line in program.body if isinstance(line, ast.Assign))


def open_session(url: str, path: str | None = None, **options: Any) -> Connection:
    """Connects to the first warehouse, or to another HTTP path."""
    if path:
        options |= {"http_path": path, "_connection_uri": url + path}
    # Or a server that has died would be tried for a quarter of an hour.
    return sql.connect(**(printed_settings(url) | options), _retry_stop_after_attempts_count=1)


def rows(cursor: Cursor, text: str, values: Any = None) -> list[tuple[Any, ...]]:
    return [tuple(row) for row in cursor.execute(text, values).fetchall()]


def wait_until(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.01)


def load_suite(schema: str = "") -> dict[str, list[Json]]:
    """The steps of each case, as they are for this driver."""
    cases = json.loads(SUITE.read_text(encoding="utf-8").replace("{schema}", schema))
    return {case["name"]: [step for step in map(for_python, case["steps"]) if not step.get("omit")] for case in cases}


def for_python(step: Json) -> Json:
    return step | next((dict(other) for other in step.get("except", []) if "python" in other["drivers"]), {})


def spell(value: Any, kind: str = "") -> str | None:
    """The suite's text for a value whose column has that type."""
    match value:
        case None | str():
            return value
        case list() if kind == "map":
            return spell(dict(value))
        case bool() | list() | dict():
            return json.dumps(value, separators=(",", ":"))
        case float() if not math.isfinite(value):
            return json.dumps(value)
        case bytes():
            return value.hex()
        case datetime():
            return (value.astimezone(UTC) if value.tzinfo else value).strftime("%Y-%m-%d %H:%M:%S.%f")
    return str(value)


class SuiteRunner:
    """Runs steps on one cursor, whose session is in the schema."""

    def __init__(self, cursor: Cursor, workspace: WorkspaceClient, schema: str) -> None:
        self.cursor, self.workspace, self.schema = cursor, workspace, schema

    def run(self, step: Json) -> None:
        actions = {"sql": self.statement, "cancel": self.cancel, "large": self.large, "metadata": self.metadata}
        (name,) = actions.keys() & step.keys()
        actions[name](step)

    def statement(self, step: Json) -> None:
        positional = [MAKERS[given["type"]](given["value"]) for given in step.get("positional", [])]
        named = {name: MAKERS[given["type"]](given["value"]) for name, given in step.get("named", {}).items()}
        try:
            self.cursor.execute(step["sql"], positional or named or None)
        except DatabaseError as error:
            if "error" in step and step["error"] in str(error):
                return
            raise
        described = self.cursor.description or []
        kinds = [column[1] for column in described]
        found = {
            "rows": [list(map(spell, row, kinds)) for row in self.cursor.fetchall()],
            "columns": [column[0] for column in described],
            "types": [kind.upper() for kind in kinds],
            "changed": self.cursor.rowcount,
            "error": None,
        }
        for name in found.keys() & step.keys():
            assert found[name] == step[name], f"{step['sql']} gave the {name} {found[name]}, not {step[name]}"

    def cancel(self, step: Json) -> None:
        self.cursor.execute_async(step["cancel"])
        wait_until(lambda: self.status() == "RUNNING")
        self.cursor.cancel()
        wait_until(lambda: self.status() == "CANCELED")

    def status(self) -> str | None:
        """What the query history says of the cursor's statement."""
        for query in self.workspace.query_history.list().res or []:
            if query.query_id == self.cursor.query_id and query.status:
                return str(query.status.value)
        return None

    def large(self, step: Json) -> None:
        self.cursor.execute(step["large"])
        count = 0
        while page := self.cursor.fetchmany(100_000):
            for number, label in page:
                assert number == count and label == f"row {count}", f"row {count} is {number}, {label}"
                count += 1
        assert count == step["count"], f"{count} rows came"

    def metadata(self, step: Json) -> None:
        arguments = {"catalog_name": "main", "schema_name": self.schema} if step["metadata"] != "catalogs" else {}
        if "table" in step:
            arguments["table_name"] = step["table"]
        answer = getattr(self.cursor, step["metadata"])(**arguments).fetchall()
        found = [[spell(row[name]) for name in step["fields"]] for row in answer]
        assert step["includes"] in found if "includes" in step else found == step["rows"], f"{step} gave {found}"
