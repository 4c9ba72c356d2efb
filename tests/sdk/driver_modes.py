"""Opens the Python SQL connector in each of its modes, on loopback and with telemetry off."""

from typing import Any
from urllib.parse import urlsplit

from databricks import sql
from databricks.sql.client import Connection
from sql_connector import open_session

MODES: dict[str, dict[str, Any]] = {
    "thrift": {},
    "rest-links": {"use_sea": True},
    "rest-attachment": {"use_sea": True, "use_hybrid_disposition": True},
    "rest-json": {"use_sea": True, "use_cloud_fetch": False},
}
REST_MODES = [mode for mode in MODES if mode != "thrift"]


def open_in(mode: str, url: str, warehouse_id: str, schema: str, **options: Any) -> Connection:
    address, path = urlsplit(url), f"/sql/1.0/warehouses/{warehouse_id}"
    catalog_name, schema_name = schema.split(".")
    settings = {"catalog": catalog_name, "schema": schema_name, "enable_telemetry": False} | MODES[mode] | options
    if mode == "thrift":
        return open_session(url, path, **settings)
    return sql.connect(f"{address.scheme}://{address.hostname}", path, "any", _port=address.port, **settings)


def values(cursor: Any, *names: str) -> list[tuple[Any, ...]]:
    """The rows that a cursor has, cut down to the named columns if any are named."""
    return [tuple(row[name] for name in names) if names else tuple(row) for row in cursor.fetchall()]
