"""The macros that name types."""

import pytest
from dbt.tests.adapter.utils.data_types import (
    test_type_bigint,
    test_type_boolean,
    test_type_float,
    test_type_int,
    test_type_numeric,
    test_type_string,
    test_type_timestamp,
)


class TestBigInt(test_type_bigint.BaseTypeBigInt):
    pass


class TestBoolean(test_type_boolean.BaseTypeBoolean):
    pass


class TestFloat(test_type_float.BaseTypeFloat):
    @pytest.fixture(scope="class")
    def project_config_update(self):
        """The adapter would seed a fraction as a double."""
        return {"seeds": {"+column_types": {"float_col": "float"}}}


class TestInt(test_type_int.BaseTypeInt):
    @pytest.fixture(scope="class")
    def project_config_update(self):
        """The adapter would seed a whole number as a bigint."""
        return {"seeds": {"+column_types": {"int_col": "int"}}}


class TestNumeric(test_type_numeric.BaseTypeNumeric):
    pass


class TestString(test_type_string.BaseTypeString):
    pass


class TestTimestamp(test_type_timestamp.BaseTypeTimestamp):
    pass
