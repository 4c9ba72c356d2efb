"""Grants."""

from dbt.tests.adapter.grants import (
    test_incremental_grants,
    test_invalid_grants,
    test_model_grants,
    test_seed_grants,
    test_snapshot_grants,
)


class UnityCatalogPrivileges:
    def privilege_grantee_name_overrides(self):
        return super().privilege_grantee_name_overrides() | {"insert": "modify", "invalid_user": "admins"}


class TestModelGrants(UnityCatalogPrivileges, test_model_grants.BaseModelGrants):
    pass


class TestIncrementalGrants(UnityCatalogPrivileges, test_incremental_grants.BaseIncrementalGrants):
    pass


class TestSnapshotGrants(UnityCatalogPrivileges, test_snapshot_grants.BaseSnapshotGrants):
    pass


class TestSeedGrants(UnityCatalogPrivileges, test_seed_grants.BaseSeedGrants):
    pass


class TestInvalidGrants(UnityCatalogPrivileges, test_invalid_grants.BaseInvalidGrants):
    def grantee_does_not_exist_error(self):
        return "PRINCIPAL_DOES_NOT_EXIST"

    def privilege_does_not_exist_error(self):
        return "FAKE_PRIVILEGE is not applicable"
