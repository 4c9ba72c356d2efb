"""Connects PyIceberg to Tarn, and compares what it reads with what SQL gives."""

import json
import math
from collections import Counter
from datetime import UTC, datetime
from functools import cache
from typing import Any

import pyarrow as pa
from databricks.sql.client import Cursor
from harness import settings
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.table import Table


@cache
def printed_settings(url: str) -> dict[str, str]:
    return dict(json.loads(settings(url, "pyiceberg")))


def open_catalog(url: str, warehouse: str, **options: str) -> RestCatalog:
    """Gives the client only the URI, a token and the warehouse: the catalog must tell it the rest."""
    printed = printed_settings(url)
    return RestCatalog("tarn", uri=printed["uri"], token=printed["token"], warehouse=warehouse, **options)


def comparable(value: Any) -> Any:
    """A value that can be counted, and in which NaN equals itself."""
    match value:
        case float() if math.isnan(value):
            return "NaN"
        case datetime() if value.tzinfo:
            return value.astimezone(UTC).replace(tzinfo=None)
        case dict():
            return tuple((name, comparable(part)) for name, part in value.items())
        case list() | tuple():
            return tuple(map(comparable, value))
    return value


def counted(rows: pa.Table) -> Counter[Any]:
    return Counter(map(comparable, rows.to_pylist()))


class Both:
    """SQL and PyIceberg, in the schema `work` of one catalog."""

    def __init__(self, cursor: Cursor, catalog: RestCatalog) -> None:
        self.cursor, self.catalog = cursor, catalog

    def run(self, *statements: str) -> None:
        for statement in statements:
            self.cursor.execute(statement)

    def query(self, text: str) -> Counter[Any]:
        return counted(self.cursor.execute(text).fetchall_arrow())

    def load(self, name: str = "t") -> Table:
        table: Table = self.catalog.load_table(("work", name))
        return table

    def agree(self, name: str = "t") -> Table:
        """Checks the latest version."""
        table = self.load(name)
        assert counted(table.scan().to_arrow()) == self.query(f"SELECT * FROM {name}")
        return table

    def agree_always(self, name: str = "t") -> list[int]:
        """Checks the latest version and every snapshot, and gives the snapshots' Delta versions."""
        table = self.agree(name)
        versions = [(snapshot.sequence_number or 0) - 1 for snapshot in table.snapshots()]
        for snapshot, version in zip(table.snapshots(), versions, strict=True):
            found = counted(table.scan(snapshot_id=snapshot.snapshot_id).to_arrow())
            assert found == self.query(f"SELECT * FROM {name} VERSION AS OF {version}"), f"at version {version}"
        return versions
