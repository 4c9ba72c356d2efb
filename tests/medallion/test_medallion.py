"""Checks the example's tables against figures that plain Python computes from its raw files."""

import csv
import os
import re
import subprocess
import sys
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal
from pathlib import PurePath

import pytest
from conftest import EXAMPLE
from harness import connect, free_port

GOLD = "gold.daily_temperatures"


def deliveries(run):
    """Every line of the raw files, oldest file first."""
    return [
        row | {"delivered_on": PurePath(key).stem}
        for key, text in sorted(run.raw_files.items())
        for row in csv.DictReader(text.splitlines())
    ]


def measurements(run):
    first = {}
    for row in deliveries(run):
        if row["celsius"] != "ERR":
            first.setdefault((row["sensor_id"], row["measured_at"]), row)
    return list(first.values())


def expected_gold(run):
    days = defaultdict(list)
    for row in measurements(run):
        days[row["room"], row["measured_at"][:10]].append(row)
    gold = []
    for (room, day), rows in sorted(days.items()):
        values = [Decimal(row["celsius"]) for row in rows]
        mean = (sum(values) / len(values)).quantize(Decimal("0.01"), ROUND_HALF_UP)
        late = sum(row["delivered_on"] > day for row in rows)
        gold.append([str(value) for value in (room, day, len(rows), late, min(values), mean, max(values))])
    return gold


def printed_rows(text):
    """The rows of the table that the report prints."""
    return [line.replace("┆", " ").split() for line in re.findall(r"│(.*\d{4}-\d\d-\d\d.*)│", text)]


def test_the_raw_files_need_silver(example):
    rows = deliveries(example.five_days)
    arrivals = defaultdict(list)
    for row in rows:
        arrivals[row["sensor_id"], row["measured_at"]].append(row["delivered_on"])
    repeats = [days for days in arrivals.values() if len(days) > 1]
    assert any(first == second for first, second in repeats)
    assert any(first <= "2026-03-03" < second for first, second in repeats), "no duplicate spans two runs"
    assert any(row["measured_at"][:10] < row["delivered_on"] for row in rows)
    assert any(row["celsius"] == "ERR" for row in rows)


@pytest.mark.parametrize(("name", "days"), [("three_days", 3), ("five_days", 5)])
def test_each_layer_follows_from_the_raw_files(example, name, days):
    run = getattr(example, name)
    assert len(run.raw_files) == days
    bronze = [[*row[:4], PurePath(row[4]).stem] for row in run.rows["bronze.readings"]]
    assert sorted(bronze) == sorted(list(row.values()) for row in deliveries(run))
    assert len(run.rows["silver.readings"]) == len(measurements(run))
    assert [row[:-1] for row in run.rows[GOLD]] == expected_gold(run)
    assert f"Polars and PyIceberg read the same {3 * days} rows" in run.output
    assert printed_rows(run.output) == expected_gold(run)


def test_dbt_runs_its_tests(example):
    assert "PASS=7 WARN=0 ERROR=0 SKIP=0" in example.five_days.output


def test_late_rows_correct_their_own_days_and_no_others(example):
    before, after = example.three_days, example.five_days
    assert before.raw_files.items() < after.raw_files.items()
    changed = {row[1] for row in before.rows[GOLD] if row not in after.rows[GOLD]}
    assert changed == {"2026-03-02", "2026-03-03"}


def test_running_it_again_changes_nothing(example):
    before, after = example.five_days, example.repeated
    assert after.rows == before.rows
    assert after.objects == before.objects
    assert {key.split("/")[0] for key in after.objects} == {"raw", "bronze", "silver", "gold"}
    assert after.versions == before.versions
    assert after.versions["bronze.readings"] == 1


def test_lineage_leads_from_bronze_to_gold(example):
    api = connect(example.url).api_client

    def tables_above(table):
        reply = api.do("GET", "/api/2.0/lineage-tracking/table-lineage", query={"table_name": f"coldstore.{table}"})
        return ["{schema_name}.{name}".format(**entry["tableInfo"]) for entry in reply["upstreams"]]

    def columns_above(table, column):
        query = {"table_name": f"coldstore.{table}", "column_name": column}
        reply = api.do("GET", "/api/2.0/lineage-tracking/column-lineage", query=query)
        return ["{schema_name}.{table_name}.{name}".format(**entry) for entry in reply["upstream_cols"]]

    assert tables_above(GOLD) == ["silver.readings"]
    assert tables_above("silver.readings") == ["bronze.readings"]
    assert columns_above(GOLD, "mean") == ["silver.readings.celsius"]
    assert columns_above("silver.readings", "celsius") == ["bronze.readings.celsius"]
    assert f"{example.url}/lineage/coldstore.{GOLD}" in example.repeated.output


def test_the_readme_shows_real_rows(example):
    shown = printed_rows((EXAMPLE / "README.md").read_text())
    assert shown and shown == expected_gold(example.five_days)[: len(shown)]


@pytest.mark.parametrize("name", ["airflow", "dbt", "steps"])
def test_the_environments_have_the_versions_that_the_example_pins(name):
    """Else the environments that `make test-medallion` lends would say little about a user's run."""
    pins = (EXAMPLE / "requirements" / f"{name}.txt").read_text().split("\n\n")[0].splitlines()
    python = os.environ.get(f"{name.upper()}_PYTHON", EXAMPLE / ".venvs" / name / "bin" / "python")
    show = "import sys, importlib.metadata as m; print(*(f'{n}=={m.version(n)}' for n in sys.argv[1:]))"
    names = [pin.partition("==")[0] for pin in pins]
    assert subprocess.check_output([python, "-c", show, *names], text=True).split() == pins


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--days", "0"], "--days must be at least 1"), (["--url", "127.0.0.1"], "--url must be like")],
)
def test_bad_options_are_named(tmp_path, arguments, message):
    command = [sys.executable, EXAMPLE / "run.py", "--url", f"http://127.0.0.1:{free_port()}", "--state", tmp_path]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True)
    assert done.returncode == 2
    assert message in done.stderr
