"""One project for dbt-databricks, built twice, with each version of the adapter's materializations."""

import hashlib
import json
import re

import pytest
import yaml
from dbt_harness import dbt, succeed
from harness import StatementFailed, connect

TEA, RYE, OATS = "tea", "baker's rye", "oats"

# Order 1 is gone, 2 has changed, 3 has changed without a new time, and 4 is new.
CHANGED_ORDERS = """id,item,amount,updated_at
2,tea,5.75,2024-01-02 10:00:00
3,baker's rye,7,2024-01-01 11:00:00
4,oats,2,2024-01-02 12:00:00
"""
OLD_1, OLD_2, OLD_3 = ["1", TEA, "4.50"], ["2", TEA, "3.25"], ["3", RYE, "6.00"]
NEW_2, NEW_3, NEW_4 = ["2", TEA, "5.75"], ["3", RYE, "7.00"], ["4", OATS, "2.00"]
AFTER_THE_CHANGE = {
    "orders": [NEW_2, NEW_3, NEW_4],
    "priced": [NEW_2, NEW_3, NEW_4],
    "sales": [OLD_1, NEW_2, NEW_3, NEW_4],
    "appended": [OLD_1, OLD_2, NEW_2, OLD_3, NEW_4],
    "merged": [OLD_1, NEW_2, OLD_3, NEW_4],
    "mirrored": [NEW_2, NEW_3, NEW_4],
    "overwritten": [NEW_2, OLD_3, NEW_4],
    "replaced": [OLD_1, NEW_2, OLD_3, NEW_4],
    "windowed": [OLD_1, OLD_2, NEW_3, NEW_4],
    "batched": [NEW_2, NEW_3, NEW_4],
    "stock": [NEW_2, NEW_3, NEW_4],
    "arrivals": [OLD_1, OLD_2, NEW_2, OLD_3, NEW_4],
}
NEWER_BEHAVIOUR = dict.fromkeys(
    ["use_materialization_v2", "use_describe_as_json_for_relation_metadata", "use_concurrent_microbatch"], True
)
TWO_DAYS = ("--event-time-start", "2024-01-01", "--event-time-end", "2024-01-03")
SECOND = ("--vars", "second: true")


def edit_yaml(path, edit):
    document = yaml.safe_load(path.read_text())
    edit(document)
    path.write_text(yaml.safe_dump(document))


def orders(sql, table):
    return sql(f"SELECT id, item, amount FROM {table} ORDER BY id, amount")


@pytest.mark.parametrize("flags", [{}, NEWER_BEHAVIOUR], ids=["default", "newer"])
def test_a_project_follows_its_source(databricks_project, sql, flags):
    project = databricks_project
    edit_yaml(project / "dbt_project.yml", lambda settings: settings["flags"].update(flags))

    assert {"totals_add_up", "totals_are_positive", "unique_priced_id"} <= succeed("build", *TWO_DAYS)
    for table in [*AFTER_THE_CHANGE, "history", "checked"]:
        assert orders(sql, table) == [OLD_1, OLD_2, OLD_3], table
    assert sql("SELECT * FROM totals ORDER BY item") == [[RYE, "6.00"], [TEA, "7.75"]]
    check_macros(sql)

    (project / "seeds" / "orders.csv").write_text(CHANGED_ORDERS)
    succeed("build", *TWO_DAYS, *SECOND)
    assert {table: orders(sql, table) for table in AFTER_THE_CHANGE} == AFTER_THE_CHANGE
    assert sql("SELECT * FROM totals ORDER BY item") == [[RYE, "7.00"], [OATS, "2.00"], [TEA, "5.75"]]
    assert sql("SELECT gross FROM priced ORDER BY id") == [["6.90"], ["8.40"], ["2.40"]]
    assert sql("SELECT day(updated_at) FROM mirrored WHERE id = 2") == [["1"]]
    check_schema_changes(sql)
    check_snapshots(sql)
    check_refreshed(sql)
    check_constraints(sql)
    check_settings(sql)
    check_refused_schema_change(project, sql)
    if not flags:  # These commands send the same either way.
        check_docs(project)
        check_freshness()
        check_clone(project, sql)
        check_failing_tests(sql)


def check_macros(sql):
    hashed = hashlib.md5(b"tea").hexdigest()
    expected = ["2024-02-29T10:00:00.000Z", "1", "2024-03-31", "c", "2024+2024", "7", hashed, "true"]
    assert sql("SELECT * FROM portable") == [expected]


def check_schema_changes(sql):
    def rows(table):
        return sql(f"SELECT * FROM {table} ORDER BY id")

    assert rows("ignoring") == [["1", TEA], ["2", TEA], ["3", RYE], ["4", OATS]]
    assert rows("evolved") == [["1", TEA, None], NEW_2, NEW_3, NEW_4]
    assert rows("grown") == [["1", TEA, None], NEW_2, NEW_3, ["4", None, "2.00"]]
    assert rows("synced") == [["1", None], ["2", "5.75"], ["3", "7.00"], ["4", "2.00"]]


def check_refused_schema_change(project, sql):
    model = project / "models" / "schema_change" / "ignoring.sql"
    model.write_text(model.read_text().replace("'ignore'", "'fail'"))
    before = sql("SELECT * FROM ignoring ORDER BY id")
    (result,) = dbt("run", "--select", "ignoring", *SECOND).result
    assert result.status == "error" and "out of sync" in result.message and "amount" in result.message
    assert sql("SELECT * FROM ignoring ORDER BY id") == before


def check_snapshots(sql):
    current = sql("SELECT id, item, amount FROM history WHERE dbt_valid_to IS NULL ORDER BY id")
    assert current == [NEW_2, OLD_3, NEW_4]
    assert orders(sql, "history") == [OLD_1, OLD_2, NEW_2, OLD_3, NEW_4]
    assert sql("SELECT dbt_valid_to FROM history WHERE amount = 3.25") == [["2024-01-02T10:00:00.000Z"]]

    current = sql("SELECT id, item, amount, dbt_is_deleted FROM checked WHERE dbt_valid_to IS NULL ORDER BY id")
    assert current == [[*OLD_1, "true"], [*NEW_2, "false"], [*NEW_3, "false"], [*NEW_4, "false"]]
    assert sql("SELECT id FROM checked WHERE dbt_valid_to IS NOT NULL ORDER BY id") == [["1"], ["2"], ["3"]]


def check_refreshed(sql):
    def schedule(table):
        return {row[0]: row[1] for row in sql(f"DESCRIBE EXTENDED {table}")}["Refresh Schedule"]

    assert sql("SELECT * FROM dearest") == [["7.00"]]
    assert sql("SELECT * FROM stamped ORDER BY build, id") == [
        ["1", "1"],
        ["2", "1"],
        ["3", "1"],
        ["2", "2"],
        ["4", "2"],
    ]
    assert schedule("stock") == "CRON '0 0 3 1 1 ? 2099' AT TIME ZONE 'Europe/Paris'"
    assert (schedule("arrivals"), schedule("stamped")) == ("MANUAL", "EVERY 2 WEEKS")
    # A model that dbt finds unchanged is refreshed, and not replaced.
    assert [row[0] for row in sql("SELECT operation FROM (DESCRIBE HISTORY dearest) ORDER BY version")][1:] == ["WRITE"]


def check_constraints(sql):
    keys = sql("SELECT table_name, constraint_type FROM information_schema.table_constraints ORDER BY 1, 2")
    assert keys == [["items", "PRIMARY KEY"], ["sales", "FOREIGN KEY"], ["sales", "PRIMARY KEY"]]
    with pytest.raises(StatementFailed, match="CHECK constraint positive"):
        sql("INSERT INTO sales VALUES (9, 'tea', -1)")
    with pytest.raises(StatementFailed, match="NOT NULL|NOT_NULL"):
        sql("INSERT INTO sales VALUES (NULL, 'tea', 1)")


def check_settings(sql):
    assert [grant[:2] for grant in sql("SHOW GRANTS ON totals")] == [["auditors", "SELECT"], ["loaders", "MODIFY"]]
    assert sql("SHOW GRANTS ON priced") == [["account users", "SELECT", "TABLE", "main.analytics.priced"]]

    tags = sql("SELECT table_name, tag_name, tag_value FROM information_schema.table_tags ORDER BY 1")
    assert tags == [["merged", "second", "True"], ["priced", "layer", "silver"], ["totals", "layer", "gold"]]
    assert sql("SELECT table_name, column_name, tag_value FROM information_schema.column_tags") == [
        ["totals", "item", "product"]
    ]

    comments = sql("SELECT table_name, column_name, comment FROM information_schema.columns WHERE comment <> ''")
    assert ["totals", "item", "What was sold"] in comments
    assert ["priced", "id", "The order's number"] in comments

    def properties(table):
        return dict(sql(f"SHOW TBLPROPERTIES {table}"))

    assert properties("totals")["team"] == "sales"
    assert properties("totals")["clusteringColumns"] == properties("merged")["clusteringColumns"] == '[["item"]]'
    assert properties("mirrored")["clusterByAuto"] == "true"


def check_docs(project):
    assert dbt("docs", "generate", "--no-compile", *SECOND).success
    catalog = json.loads((project / "target" / "catalog.json").read_text())
    assert catalog["errors"] is None
    nodes = {node["metadata"]["name"]: node for node in catalog["nodes"].values()}
    assert set(AFTER_THE_CHANGE) <= set(nodes)

    totals, priced = nodes["totals"], nodes["priced"]
    assert (totals["metadata"]["type"], totals["metadata"]["comment"]) == ("table", "Sales by item")
    assert (priced["metadata"]["type"], priced["metadata"]["comment"]) == ("view", "Orders with tax")
    assert {name: column["type"] for name, column in totals["columns"].items()} == {
        "item": "string",
        "total": "decimal(16,2)",
    }


def check_freshness():
    """The rows are from 2024, and the table was written a moment ago."""
    results = {result.node.name: result for result in dbt("source", "freshness", *SECOND).result}
    assert {name: result.status for name, result in results.items()} == {"by_column": "error", "by_metadata": "pass"}
    assert results["by_column"].max_loaded_at.isoformat() == "2024-01-02T12:00:00+00:00"


def check_clone(project, sql):
    def add_target(profiles):
        profile = profiles["tarn"]
        profile["outputs"]["trial"] = profile["outputs"][profile["target"]] | {"schema": "trial"}

    edit_yaml(project / "profiles.yml", add_target)
    state = ("--state", "target", "--target-path", "trial")
    assert succeed("clone", "--target", "trial", *state, "--select", "merged", "priced") == {"merged", "priced"}
    for table in ("merged", "priced"):
        assert orders(sql, f"trial.{table}") == AFTER_THE_CHANGE[table]


def check_failing_tests(sql):
    sql("INSERT INTO orders (id, item) VALUES (2, 'salt')")
    results = dbt("test", "--select", "priced", *SECOND).result
    failed = {r.node.test_metadata.name: r for r in results if r.status != "pass"}
    assert {name: result.failures for name, result in failed.items()} == {"unique": 1, "accepted_values": 1}
    assert sql(f"SELECT * FROM {failed['accepted_values'].node.relation_name}") == [["salt", "1"]]


def test_an_older_cluster_gets_the_older_statements(databricks_project, server, sql):
    """Before Databricks Runtime 17.1 there is no REPLACE ON, so dbt overwrites dynamically and deletes by itself."""
    cluster = connect(server.url).clusters.create("16.4.x-scala2.12", node_type_id="m5d.large", num_workers=0)
    profile = databricks_project / "profiles.yml"
    profile.write_text(
        re.sub(r"/sql/1.0/warehouses/\w+", f"/sql/protocolv1/o/0/{cluster.cluster_id}", profile.read_text())
    )

    models = ("overwritten", "replaced", "windowed")
    succeed("build", "--select", "orders", *models, "--indirect-selection", "empty")
    (databricks_project / "seeds" / "orders.csv").write_text(CHANGED_ORDERS)
    succeed("build", "--select", "orders", *models, "--indirect-selection", "empty")
    for table in models:
        assert orders(sql, table) == AFTER_THE_CHANGE[table], table
    assert "partitionOverwriteMode = DYNAMIC" in (databricks_project / "logs" / "dbt.log").read_text()
