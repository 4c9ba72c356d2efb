"""What Delta cannot express, and commits that would damage a table, are refused by name and change nothing."""

import io
import uuid

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import requests
from harness import running
from iceberg_client import open_catalog, printed_settings
from pyiceberg.exceptions import BadRequestError, ForbiddenError
from pyiceberg.manifest import DataFile, DataFileContent, FileFormat
from pyiceberg.partitioning import PartitionField, PartitionSpec
from pyiceberg.schema import Schema
from pyiceberg.table.sorting import SortField, SortOrder
from pyiceberg.transforms import BucketTransform, IdentityTransform
from pyiceberg.typedef import Record
from pyiceberg.types import FixedType, LongType, NestedField, StringType, TimeType, UUIDType

from test_iceberg_reads import both
from test_iceberg_writes import NAME, PLAIN, ids, operations, rows

__all__ = ["both"]

SCHEMA = Schema(NestedField(1, "id", LongType(), True), NestedField(2, "name", StringType()))


@pytest.fixture
def table(both):
    """A table with two snapshots, which must be the same after the test."""
    made = both.catalog.create_table(NAME, SCHEMA)
    for number in (1, 2):
        made.append(rows(number).cast(SCHEMA.as_arrow()))
    yield made
    assert (ids(both), len(operations(both))) == ([1, 2], 3)


def parquet(values, field_id=1, kind=None):
    field = pa.field("id", kind or pa.int64(), metadata={"PARQUET:field_id": str(field_id)} if field_id else None)
    buffer = io.BytesIO()
    pq.write_table(pa.table([values], pa.schema([field])), buffer)
    return buffer.getvalue()


def append_file(table, data, url=None, **given):
    """Commits a manifest entry for one row. With no data, there is no file."""
    url = url or f"{table.location()}/data/{uuid.uuid4()}.parquet"
    if data:
        with table.io.new_output(url).create() as output:
            output.write(data)
    entry = {"content": DataFileContent.DATA, "file_format": FileFormat.PARQUET, "record_count": 1}
    file = DataFile.from_args(file_path=url, file_size_in_bytes=len(data), partition=Record(), **(entry | given))
    file.spec_id = 0
    with table.transaction() as transaction, transaction.update_snapshot().fast_append() as snapshot:
        snapshot.append_data_file(file)


def test_tables_that_delta_cannot_be(both):
    def one(kind):
        return {"schema": Schema(NestedField(1, "a", kind))}

    for given, word in [
        (one(TimeType()), "type time"),
        (one(UUIDType()), "type uuid"),
        (one(FixedType(4)), "type fixed"),
        ({"partition_spec": PartitionSpec(PartitionField(1, 1000, BucketTransform(4), "b"))}, "transform bucket"),
        ({"sort_order": SortOrder(SortField(1, IdentityTransform()))}, "sort orders"),
        ({"properties": {"format-version": "3"}}, "format version 3"),
        ({"properties": {"write.format.default": "orc"}}, "format orc"),
        ({"properties": {"delta.constraints.positive": "id > 0"}}, "CHECK constraints"),
        ({"location": "gs://bucket/t"}, "not an s3: URL"),
    ]:
        for create in (both.catalog.create_table, both.catalog.create_table_transaction):
            with pytest.raises(NotImplementedError, match=word):
                create(NAME, **({"schema": SCHEMA} | given))
    with pytest.raises(BadRequestError, match="duplicate"):
        both.catalog.create_table(NAME, pa.schema([("a", pa.int32()), ("A", pa.int32())]))
    assert both.catalog.list_tables("work") == []


def test_changes_that_delta_cannot_express(table):
    first, data = table.snapshots()[0].snapshot_id, rows(3).cast(SCHEMA.as_arrow())
    for change, word in [
        (lambda: table.manage_snapshots().create_tag(first, "v1").commit(), "branches and tags"),
        (lambda: table.append(data, branch="audit"), "branches and tags"),
        (lambda: table.append(data, branch=None), "staged snapshots"),
        (lambda: table.manage_snapshots().rollback_to_snapshot(first).commit(), "RESTORE"),
        (lambda: table.maintenance.expire_snapshots().by_id(first).commit(), "expiring snapshots"),
        (lambda: table.update_spec().add_identity("name").commit(), "partitioning of a table that has rows"),
        (lambda: table.update_spec().add_field("id", BucketTransform(2)).commit(), "transform bucket"),
        (lambda: table.update_sort_order().asc("id", IdentityTransform()).commit(), "sort orders"),
        (lambda: table.update_schema().add_column("at", TimeType()).commit(), "type time"),
        (lambda: table.update_schema(True).update_column("name", required=True).commit(), "required"),
    ]:
        with pytest.raises(NotImplementedError, match=word):
            change()
    for change, word in [
        (lambda: table.update_schema(True).add_column("more", LongType(), required=True).commit(), "required"),
        (lambda: table.update_schema(True).update_column("name", LongType()).commit(), "from string to long"),
        (lambda: table.transaction().remove_properties("tarn.format").commit_transaction(), "Tarn's own"),
    ]:
        with pytest.raises(BadRequestError, match=word):
            change()


def test_files_that_would_damage_the_table(table, both):
    other = both.catalog.create_table(("work", "other"), SCHEMA)
    live = next(iter(table.scan().plan_files())).file.file_path
    for data, given, error, word in [
        (b"", {}, BadRequestError, "does not exist"),
        (b"id\n3\n", {}, BadRequestError, "not a Parquet file"),
        (parquet([3])[:-20], {}, BadRequestError, "not a Parquet file"),
        (parquet([3, 4]), {}, BadRequestError, "has 2 rows"),
        (parquet(["3"], kind=pa.string()), {}, BadRequestError, "as string, not as long"),
        (parquet([3], kind=pa.uint64()), {}, BadRequestError, "as INT64 .*isSigned=false"),
        (parquet([None]), {}, BadRequestError, "NOT NULL"),
        (parquet(["a"], field_id=2, kind=pa.string()), {}, BadRequestError, "NOT NULL"),
        (parquet([3], field_id=9), {}, BadRequestError, "not given out"),
        (parquet([3], field_id=None), {}, NotImplementedError, "without field ids"),
        (parquet([3]), {"file_format": FileFormat.ORC}, NotImplementedError, "format ORC"),
        (parquet([3]), {"content": DataFileContent.POSITION_DELETES}, NotImplementedError, "delete files"),
        (
            parquet([3]),
            {"url": f"{other.location()}/data/a.parquet"},
            NotImplementedError,
            "outside the table's folder",
        ),
        (b"", {"url": live}, NotImplementedError, "twice"),
    ]:
        with pytest.raises(error, match=word):
            append_file(table, data, **given)


def test_malformed_requests(table, server, schema):
    root = printed_settings(server.url)["uri"]
    url = f"{root}/v1/catalogs/{schema.split('.')[0]}/namespaces/work/tables/t"
    current = table.current_snapshot().snapshot_id

    def snapshot(parent, manifests):
        made = {"snapshot-id": 1, "parent-snapshot-id": parent, "manifest-list": manifests}
        branch = {"action": "set-snapshot-ref", "ref-name": "main", "type": "branch", "snapshot-id": 1}
        return {"updates": [{"action": "add-snapshot", "snapshot": made}, branch]}

    for body, status, word in [
        ({"updates": 1}, 400, "not valid"),
        ({"updates": [{"action": "juggle"}]}, 400, "juggle"),
        ({"updates": [{"action": "add-schema"}]}, 400, "lacks its value"),
        ({"updates": [{"action": "set-current-schema", "schema-id": -1}]}, 400, "no schema"),
        ({"updates": [{"action": "upgrade-format-version", "format-version": 3}]}, 501, "format version 3"),
        ({"updates": [{"action": "set-location", "location": "s3://elsewhere/t"}]}, 501, "location"),
        ({"requirements": [{"type": "assert-luck"}]}, 400, "assert-luck"),
        ({"requirements": [{"type": "assert-table-uuid", "uuid": str(uuid.uuid4())}]}, 409, "UUID"),
        ({"requirements": [{"type": "assert-create"}]}, 400, "must give"),
        (snapshot(current, f"{table.location()}/metadata/absent.avro"), 400, "does not exist"),
        (snapshot(current, table.metadata_location), 400, "cannot be read"),
        (snapshot(table.snapshots()[0].snapshot_id, table.snapshots()[0].manifest_list), 409, "has changed"),
    ]:
        reply = requests.post(url, json=body, headers={"Authorization": "Bearer any"}, timeout=60)
        assert (reply.status_code, word in reply.json()["error"]["message"]) == (status, True), reply.text


def test_other_tables_and_their_rules(both):
    both.run("CREATE TABLE t (id BIGINT, name STRING)")
    with pytest.raises(NotImplementedError, match="not created as an Iceberg table"):
        both.load().append(rows(1))
    both.run("CREATE OR REPLACE TABLE t (id BIGINT, name STRING) USING ICEBERG PARTITIONED BY (name)")
    both.load().append(rows(1))
    with pytest.raises(NotImplementedError, match="cannot tell from NULL"):
        both.load().append(rows(2, name=""))
    both.run("ALTER TABLE t SET TBLPROPERTIES ('delta.appendOnly' = 'true')")
    with pytest.raises(BadRequestError, match="only allow appends"):
        both.load().delete()
    both.run("ALTER TABLE t SET TBLPROPERTIES ('delta.appendOnly' = 'false', 'delta.enableChangeDataFeed' = 'true')")
    with pytest.raises(NotImplementedError, match="change data feed"):
        both.load().delete()
    assert ids(both) == [1]


def test_only_its_query_fills_a_materialized_view(both):
    both.run("CREATE MATERIALIZED VIEW t TBLPROPERTIES ('tarn.format' = 'iceberg') AS SELECT 1L AS id, 'a' AS name")
    with pytest.raises(NotImplementedError, match="materialized view"):
        both.load().append(rows(2))
    assert ids(both) == [1]


@pytest.mark.lake
def test_read_only(tmp_path):
    name = ("default", "t")
    with running(tmp_path) as server:
        open_catalog(server.url, "main").create_table(name, PLAIN).append(rows(1))
    with running(tmp_path, "--read-only") as server:
        catalog = open_catalog(server.url, "main")
        for change in (
            lambda: catalog.create_table(("default", "u"), PLAIN),
            lambda: catalog.create_table_transaction(("default", "u"), PLAIN),
            lambda: catalog.load_table(name).transaction().set_properties(a="b").commit_transaction(),
        ):
            with pytest.raises(ForbiddenError, match="read-only"):
                change()
        assert catalog.load_table(name).scan().to_arrow().num_rows == 1
