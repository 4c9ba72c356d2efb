"""Unit tests."""

import pytest
from dbt.tests.adapter.unit_testing import (
    test_case_insensitivity,
    test_invalid_input,
    test_quoted_reserved_word_column_names,
    test_types,
)


class TestUnitTestCaseInsensivity(test_case_insensitivity.BaseUnitTestCaseInsensivity):
    pass


class TestUnitTestInvalidInput(test_invalid_input.BaseUnitTestInvalidInput):
    pass


class TestUnitTestQuotedReservedWordColumnNames(
    test_quoted_reserved_word_column_names.BaseUnitTestQuotedReservedWordColumnNames
):
    @pytest.fixture(scope="class", autouse=True)
    def backticks_for_quotes(self, project):
        model = project.project_root / "models" / "my_upstream_model.sql"
        model.write(model.read().replace('"', "`"))


class TestUnitTestingVarcharFixtureNoTruncation(test_types.BaseUnitTestingVarcharFixtureNoTruncation):
    pass


class TestTypes(test_types.BaseUnitTestingTypes):
    @pytest.fixture
    def data_types(self):
        """Each is a value in SQL, and the same in a fixture's YAML."""
        return [
            ["5", "5"],
            ["'text'", "text"],
            ["false", "false"],
            ["2.50", "2.5"],
            ["DATE '2024-02-29'", "2024-02-29"],
            ["TIMESTAMP '2024-02-29 10:00:00'", "2024-02-29 10:00:00"],
            ["array(1, 2)", "'array(1, 2)'"],
            ["named_struct('n', 1)", """'named_struct("n", 1)'"""],
        ]
