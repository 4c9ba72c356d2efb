"""Tarn gives the answers that were recorded from Spark. See docs/development.md."""

from contextlib import closing

import pytest
from conformance import Runner, load_cases, open_workspace
from harness import ROOT

FOLDER = ROOT / "tests" / "conformance"
FAILING = {line.split()[0] for line in (FOLDER / "failing.txt").read_text().splitlines() if not line.startswith("#")}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("cases/*.jsonl")), ids=lambda path: path.stem)
@pytest.mark.parametrize("through", ["rest", "connector"])
def test_recorded_cases(server, warehouse_id, through, path):
    workspace = open_workspace(server.url, "any", through_connector=through == "connector")
    with closing(workspace), workspace.scratch_catalog() as catalog:
        runner = Runner(workspace, warehouse_id, catalog, values_only=False)
        failures = {case["id"]: runner.run(case) for case in load_cases([path], "")}
    assert {name: failure for name, failure in failures.items() if failure and name not in FAILING} == {}
    assert [name for name in FAILING & failures.keys() if not failures[name]] == [], "take these out of failing.txt"
