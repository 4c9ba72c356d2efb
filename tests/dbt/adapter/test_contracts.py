"""Contracts and constraints."""

import pytest
from dbt.tests.adapter.constraints import test_constraints


class DatabricksContract:
    @pytest.fixture(scope="class", autouse=True)
    def strings_for_text(self, project):
        schema = project.project_root / "models" / "constraints_schema.yml"
        schema.write(schema.read().replace("data_type: text", "data_type: string"))

    @pytest.fixture
    def string_type(self):
        return "string"

    @pytest.fixture
    def int_type(self):
        return "int"

    @pytest.fixture
    def data_types(self):
        """Each is a value, its type in a contract, and that type in dbt's message."""
        return [
            ["5", "int", "int"],
            ["'text'", "string", "string"],
            ["false", "boolean", "boolean"],
            ["array(1, 2)", "array<int>", "array"],
            ["2.50", "decimal(3,2)", "decimal"],
            ["timestamp'2024-02-29 10:00:00'", "timestamp", "timestamp"],
        ]

    @pytest.fixture(scope="class")
    def expected_error_messages(self):
        return ["NOT_NULL", "id"]


class TestTableColumns(DatabricksContract, test_constraints.BaseTableConstraintsColumnsEqual):
    pass


class TestViewColumns(DatabricksContract, test_constraints.BaseViewConstraintsColumnsEqual):
    pass


class TestIncrementalColumns(DatabricksContract, test_constraints.BaseIncrementalConstraintsColumnsEqual):
    pass


class TestIncrementalRollback(DatabricksContract, test_constraints.BaseIncrementalConstraintsRollback):
    pass
