"""One project for dbt-snowflake, built twice."""

import json

import pytest
from dbt_harness import dbt, enter_project, succeed
from harness import settings
from snowflake_client import log_in

TEA, RYE, OATS = "tea", "baker's rye", "oats"
NODES = 11

# Order 1 is gone, 2 has changed, 3 has changed without a new time, and 4 is new.
CHANGED_ORDERS = """id,item,amount,updated_at
2,tea,5.75,2024-01-02 10:00:00
3,baker's rye,7,2024-01-01 11:00:00
4,oats,2,2024-01-02 12:00:00
"""


@pytest.fixture
def project(server, tmp_path, monkeypatch):
    folder = enter_project("snowflake", tmp_path, monkeypatch)
    profile = settings(server.url, "snowflake-dbt", "--catalog", "shop", "--schema", "analytics")
    (folder / "profiles.yml").write_text(profile)
    return folder


@pytest.fixture
def rows(server):
    """Runs a query in the project's schema."""
    with log_in(server.url, "shop", schema="analytics") as connection:
        yield lambda text: connection.cursor().execute(text).fetchall()


def build():
    assert len(succeed("build")) == NODES


def test_a_project_follows_its_source(project, rows):
    def orders(table):
        return rows(f"SELECT id, item, amount FROM {table} ORDER BY id")

    build()
    for table in ("orders", "priced", "merged", "replaced", "history", "followed"):
        assert orders(table) == [(1, TEA, 4.5), (2, TEA, 3.25), (3, RYE, 6)], table
    assert rows("SELECT * FROM totals ORDER BY item") == [(RYE, 6), (TEA, 7.75)]

    (project / "seeds" / "orders.csv").write_text(CHANGED_ORDERS)
    build()
    rows("ALTER DYNAMIC TABLE followed REFRESH")
    for table in ("orders", "priced", "followed"):
        assert orders(table) == [(2, TEA, 5.75), (3, RYE, 7), (4, OATS, 2)], table
    for table in ("merged", "replaced"):
        assert orders(table) == [(1, TEA, 4.5), (2, TEA, 5.75), (3, RYE, 6), (4, OATS, 2)], table
    assert rows("SELECT * FROM totals ORDER BY item") == [(RYE, 7), (OATS, 2), (TEA, 5.75)]
    assert ("SELECT", "PUBLIC") in [(grant[1], grant[5]) for grant in rows("SHOW GRANTS ON TABLE merged")]
    check_history(rows)
    check_docs(project)

    rows("INSERT INTO orders (id, item) VALUES (2, 'tea')")
    failures = {r.node.name: r.failures for r in dbt("test").result if r.status != "pass"}
    assert failures == {"unique_priced_id": 1}


def check_history(rows):
    versions = rows("SELECT id, amount, dbt_valid_to IS NULL FROM history ORDER BY id, dbt_valid_from")
    assert versions == [(1, 4.5, False), (2, 3.25, False), (2, 5.75, True), (3, 6, True), (4, 2, True)]
    assert rows("SELECT dbt_valid_to::varchar FROM history WHERE amount = 3.25") == [("2024-01-02 10:00:00.000",)]


def check_docs(project):
    assert dbt("docs", "generate", "--no-compile").success
    catalog = json.loads((project / "target" / "catalog.json").read_text())
    nodes = {node["metadata"]["name"]: node for node in catalog["nodes"].values()}
    tables = dict.fromkeys(["ORDERS", "TOTALS", "MERGED", "REPLACED", "HISTORY"], "BASE TABLE")
    others = {"PRICED": "VIEW", "FOLLOWED": "DYNAMIC TABLE"}
    assert {name: node["metadata"]["type"] for name, node in nodes.items()} == tables | others

    totals = nodes["TOTALS"]
    assert totals["metadata"]["comment"] == "Sales by item"
    assert totals["stats"]["row_count"]["value"] == 3
    assert {name: column["type"] for name, column in totals["columns"].items()} == {"ITEM": "TEXT", "TOTAL": "NUMBER"}
    assert totals["columns"]["ITEM"]["comment"] == "What was sold"
    assert nodes["PRICED"]["columns"]["ID"]["comment"] == "The order's number"
