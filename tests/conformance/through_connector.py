"""Runs the conformance cases' statements through Databricks' Python connector, which speaks Thrift.

The connector's Arrow values are spelled as the REST API spells them, so that one judge serves both.
"""

from __future__ import annotations

import base64
import json
import math
import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import pyarrow
from conformance import ApiError, Result, Workspace
from databricks.sql import connect
from databricks.sql.client import Connection
from databricks.sql.exc import Error, ServerOperationError

# Through REST each statement has a session to itself. After one of these, so it has here.
CHANGES_SESSION = re.compile(r"^\s*(SET|RESET|USE|DECLARE|EXECUTE|BEGIN|CALL)\b|\bTEMP(ORARY)?\b", re.IGNORECASE)

DAY_MICROS = 86_400_000_000
# The calendar repeats after 400 years, which brings any date within Python's range.
CYCLE_DAYS = 146_097
UNIT_SECONDS = {"DAY": 86_400, "HOUR": 3_600, "MINUTE": 60, "SECOND": 1}


class ConnectorWorkspace(Workspace):
    """A workspace whose statements go through the connector. Catalogs and schemas are still made through REST."""

    def __init__(self, url: str, token: str) -> None:
        super().__init__(url, token)
        self.url, self.token = url.rstrip("/"), token
        self.session: Connection | None = None
        self.namespace = ("", "")

    def close(self) -> None:
        super().close()
        self.end_session()

    def end_session(self) -> None:
        if self.session is not None:
            self.session.close()
        self.session, self.namespace = None, ("", "")

    def execute(self, warehouse: str, catalog: str, schema: str, sql: str) -> Result:
        try:
            return self.execute_in(self.session_on(warehouse), (catalog, schema), sql)
        except ServerOperationError as error:
            return Result(error=str(error.message))
        except Error as error:
            raise ApiError(repr(error)) from error
        finally:
            if CHANGES_SESSION.search(sql):
                self.end_session()

    def session_on(self, warehouse: str) -> Connection:
        if self.session is None:
            path = f"/sql/1.0/warehouses/{warehouse}"
            options = {
                "_connection_uri": self.url + path,
                "enable_telemetry": False,
                "_retry_stop_after_attempts_count": 1,
            }
            self.session = connect(self.url, path, self.token, **options)
        return self.session

    def execute_in(self, session: Connection, namespace: tuple[str, str], text: str) -> Result:
        with session.cursor() as cursor:
            if namespace != self.namespace:
                cursor.execute("USE " + ".".join(namespace))
                self.namespace = namespace
            table = cursor.execute(text).fetchall_arrow()
        if table.column_names == ["Result"] and table.num_rows == 0:
            return Result()  # Thrift's way to give no columns.
        columns = [(field.name, field.metadata[b"Spark:DataType:SqlName"].decode()) for field in table.schema]
        kinds = [json.loads(field.metadata[b"Spark:DataType:JsonType"]) for field in table.schema]
        spelled = [[spell(value, kind) for value in values] for values, kind in zip(table.columns, kinds, strict=True)]
        return Result(columns, list(zip(*spelled, strict=True)))


def spell(value: Any, kind: Any) -> Any:
    """Spells a pyarrow scalar, whose type is given in Spark's JSON. Nested values come as if parsed from JSON."""
    if not value.is_valid:
        return None
    if isinstance(kind, str):
        return spell_leaf(value, kind)
    if kind["type"] == "array":
        return [spell(element, kind["elementType"]) for element in value.values]
    if kind["type"] == "struct":
        return {field["name"]: spell(value[i], field["type"]) for i, field in enumerate(kind["fields"])}
    pairs = [(spell(pair[0], kind["keyType"]), spell(pair[1], kind["valueType"])) for pair in value.values]
    return {key if isinstance(key, str) else json.dumps(key): item for key, item in pairs}


def spell_leaf(value: Any, kind: str) -> str:
    if kind == "date":
        return spell_date(value.value)
    if kind.startswith("timestamp"):
        return spell_timestamp(value.value) + ("" if kind == "timestamp_ntz" else "Z")
    if kind.startswith("interval "):
        return spell_interval(value.as_py(), kind.upper().split()[1:])
    match plain := value.as_py():
        case bytes():
            return base64.b64encode(plain).decode()
        case Decimal():
            return f"{plain:f}"
        case float() if not math.isfinite(plain):
            return json.dumps(plain)
    return str(value.cast(pyarrow.string()).as_py())


def spell_date(days: int) -> str:
    cycles, days = divmod(days, CYCLE_DAYS)
    day = date(1970, 1, 1) + timedelta(days)
    year = day.year + 400 * cycles
    return (f"{year:04d}" if 0 <= year <= 9999 else f"{year:+05d}") + day.strftime("-%m-%d")


def spell_timestamp(micros: int) -> str:
    days, micros = divmod(micros, DAY_MICROS)
    clock = (datetime.min + timedelta(microseconds=micros)).time()
    return f"{spell_date(days)}T{clock.isoformat('microseconds' if micros % 1000 else 'milliseconds')}"


def spell_interval(text: str, units: list[str]) -> str:
    """Turns Hive's `1-2` or `3 04:05:06.000000000` into a literal with the units, such as DAY TO SECOND."""
    sign, first, last = "-" * text.startswith("-"), units[0], units[-1]
    fields = re.split("[- :]", text.lstrip("-"))
    if first in UNIT_SECONDS:
        seconds = sum(Decimal(field) * size for field, size in zip(fields, UNIT_SECONDS.values(), strict=True))
        digits = spell_day_time(Decimal(seconds), first, last)
    elif first == "MONTH":
        digits = str(int(fields[0]) * 12 + int(fields[1]))
    else:
        digits = "-".join(fields if last == "MONTH" else fields[:1])
    return f"INTERVAL '{sign}{digits}' {' '.join(units)}"


def spell_day_time(seconds: Decimal, first: str, last: str) -> str:
    names = list(UNIT_SECONDS)
    digits = ""
    for unit in names[names.index(first) : names.index(last) + 1]:
        count, seconds = divmod(seconds, UNIT_SECONDS[unit])
        digits += f"{count} " if unit == "DAY" else f"{int(count):02d}:"
    return digits[:-1] + f"{seconds:f}".strip("0").rstrip(".")
