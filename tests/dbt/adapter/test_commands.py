"""dbt's other commands and options."""

from dbt.tests.adapter.concurrency import test_concurrency
from dbt.tests.adapter.dbt_clone import test_dbt_clone
from dbt.tests.adapter.dbt_show import test_dbt_show
from dbt.tests.adapter.empty import test_empty
from dbt.tests.adapter.relations import test_changing_relation_type, test_dropping_schema_named
from dbt.tests.adapter.sample_mode import test_sample_mode
from dbt.tests.adapter.store_test_failures_tests import test_store_test_failures


class TestConcurrency(test_concurrency.BaseConcurrency):
    pass


class TestClonePossible(test_dbt_clone.BaseClonePossible):
    pass


class TestShowLimit(test_dbt_show.BaseShowLimit):
    pass


class TestEmpty(test_empty.BaseTestEmpty):
    pass


class TestEmptyInlineSourceRef(test_empty.BaseTestEmptyInlineSourceRef):
    pass


class TestChangeRelationTypeValidator(test_changing_relation_type.BaseChangeRelationTypeValidator):
    pass


class TestDropSchemaNamed(test_dropping_schema_named.BaseDropSchemaNamed):
    pass


class TestSampleModeTest(test_sample_mode.BaseSampleModeTest):
    pass


class TestStoreTestFailures(test_store_test_failures.BaseStoreTestFailures):
    pass
