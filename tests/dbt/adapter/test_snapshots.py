"""Snapshots. BaseSnapshotDbtValidToCurrent is left out: it expects times with no zone, and the driver gives one."""

import re

import pytest
from dbt.tests.adapter.simple_snapshot import (
    new_record_check_mode,
    new_record_dbt_valid_to_current,
    new_record_timestamp_mode,
    test_ephemeral_snapshot_hard_deletes,
    test_snapshot,
    test_various_configs,
)

POSTGRES_WORDS = {
    r"timestamp without time zone": "timestamp",
    r"\btext\b": "string",
    r" default (null|'dummy_value')": "",
    # The adapter makes this column a boolean, where the tests look for 'True'.
    r"dbt_is_deleted from": "initcap(string(dbt_is_deleted)) from",
}


@pytest.fixture(scope="class", autouse=True)
def set_up_in_databricks_sql(project):
    """The tests make their source tables with SQL for Postgres, several statements at a time."""
    run_sql = project.run_sql

    def translated(text, fetch=None):
        for pattern, replacement in POSTGRES_WORDS.items():
            text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
        *earlier, last = re.sub(r"--.*", "", text).strip().removesuffix(";").split(";")
        for statement in earlier:
            run_sql(statement)
        return run_sql(last, fetch)

    project.run_sql = translated


class TestSimpleSnapshot(test_snapshot.BaseSimpleSnapshot):
    pass


class TestSnapshotCheck(test_snapshot.BaseSnapshotCheck):
    pass


class TestSnapshotColumnNames(test_various_configs.BaseSnapshotColumnNames):
    pass


class TestSnapshotColumnNamesFromDbtProject(test_various_configs.BaseSnapshotColumnNamesFromDbtProject):
    pass


class TestSnapshotInvalidColumnNames(test_various_configs.BaseSnapshotInvalidColumnNames):
    pass


class TestSnapshotMultiUniqueKey(test_various_configs.BaseSnapshotMultiUniqueKey):
    pass


class TestSnapshotNewRecordCheckMode(new_record_check_mode.BaseSnapshotNewRecordCheckMode):
    pass


class TestSnapshotNewRecordTimestampMode(new_record_timestamp_mode.BaseSnapshotNewRecordTimestampMode):
    pass


class TestSnapshotNewRecordDbtValidToCurrent(new_record_dbt_valid_to_current.BaseSnapshotNewRecordDbtValidToCurrent):
    pass


class TestSnapshotEphemeralHardDeletes(test_ephemeral_snapshot_hard_deletes.BaseSnapshotEphemeralHardDeletes):
    pass


class TestSnapshotNewColumnTimestampStrategy(
    test_ephemeral_snapshot_hard_deletes.BaseSnapshotNewColumnTimestampStrategy
):
    pass


class TestSnapshotNewColumnSpecificCheckCols(
    test_ephemeral_snapshot_hard_deletes.BaseSnapshotNewColumnSpecificCheckCols
):
    pass


class TestSnapshotNewColumnWithDeletes(test_ephemeral_snapshot_hard_deletes.BaseSnapshotNewColumnWithDeletes):
    pass
