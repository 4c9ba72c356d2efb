"""The routes of the Iceberg REST catalog, through PyIceberg."""

import pytest
import requests
from harness import Sql, connect, running
from iceberg_client import open_catalog, printed_settings
from pyiceberg import exceptions
from pyiceberg.catalog import load_catalog
from s3_admin import printed_key


@pytest.fixture
def catalog(server, schema):
    return open_catalog(server.url, schema.split(".")[0])


@pytest.fixture
def call(catalog):
    """Sends a request below the catalog's prefix."""
    return lambda method, path, **options: requests.request(method, catalog.url(path), timeout=90, **options)


def test_printed_settings_connect(server):
    assert ("default",) in load_catalog("tarn", **printed_settings(server.url)).list_namespaces()


def test_the_warehouse_must_be_a_catalog(server):
    with pytest.raises(exceptions.RESTError, match="NoSuchWarehouseException.*nowhere"):
        open_catalog(server.url, "nowhere")
    with pytest.raises(exceptions.BadRequestError, match="name of a catalog"):
        open_catalog(server.url, "")


def test_namespaces_are_schemas(catalog, w, schema):
    catalog.create_namespace("sales", {"comment": "Orders", "team": "north", "tier": "gold"})
    assert w.schemas.get(schema.replace("work", "sales")).comment == "Orders"
    assert catalog.list_namespaces() == [("default",), ("sales",), ("work",)]
    assert catalog.list_namespaces("sales") == []
    with pytest.raises(exceptions.NamespaceAlreadyExistsError):
        catalog.create_namespace("sales")

    done = catalog.update_namespace_properties("sales", {"tier", "absent"}, {"team": "south"})
    assert (done.updated, done.removed, done.missing) == (["team"], ["tier"], ["absent"])
    assert catalog.load_namespace_properties("sales") == {"comment": "Orders", "team": "south"}

    assert catalog.namespace_exists("sales")
    catalog.drop_namespace("sales")
    assert not catalog.namespace_exists("sales")
    assert not catalog.namespace_exists(("work", "inner"))
    for act in catalog.drop_namespace, catalog.list_tables, catalog.list_namespaces, catalog.load_namespace_properties:
        with pytest.raises(exceptions.NoSuchNamespaceError):
            act("sales")


def test_tables_are_listed_in_pages_and_views_are_not(server, catalog, sql, schema, call):
    for name in "abcde":
        sql(f"CREATE VIEW {name} AS SELECT 1 AS id" if name == "c" else f"CREATE TABLE {name} (id INT)")
    paging = open_catalog(server.url, schema.split(".")[0], **{"rest-page-size": "1"})
    assert paging.list_tables("work") == catalog.list_tables("work") == [("work", name) for name in "abde"]
    assert paging.list_namespaces() == catalog.list_namespaces()
    assert len(call("GET", "namespaces/work/tables?pageSize=2").json()["identifiers"]) == 2

    assert catalog.table_exists("work.a") and not catalog.table_exists("work.c")
    for act in catalog.load_table, catalog.drop_table:
        with pytest.raises(exceptions.NoSuchTableError, match="is a view"):
            act("work.c")
    with pytest.raises(exceptions.NamespaceNotEmptyError):
        catalog.drop_namespace("work")


def test_rename_keeps_the_table_and_its_snapshots(catalog, sql):
    sql("CREATE TABLE t COMMENT 'Numbers' TBLPROPERTIES (team = 'north') AS SELECT 7 AS id")
    sql("CREATE TABLE taken (id INT)")
    before = catalog.load_table("work.t")
    assert (before.properties["comment"], before.properties["team"]) == ("Numbers", "north")
    with pytest.raises(exceptions.TableAlreadyExistsError):
        catalog.rename_table("work.t", "work.taken")

    after = catalog.rename_table("work.t", "default.moved")
    assert after.metadata == before.metadata
    assert after.scan().to_arrow().to_pylist() == [{"id": 7}]
    assert sql("SELECT id FROM default.moved") == [["7"]]
    with pytest.raises(exceptions.NoSuchTableError):
        catalog.rename_table("work.t", "work.u")


def test_drop_can_be_undone_and_purge_cannot(catalog, sql):
    sql("CREATE TABLE t AS SELECT 7 AS id")
    catalog.drop_table("work.t")
    assert sql("SHOW TABLES") == []
    sql("UNDROP TABLE t")
    catalog.purge_table("work.t")
    assert sql("SHOW TABLES DROPPED") == []


def test_credentials_and_metrics(catalog, sql, call):
    sql("CREATE TABLE t (id INT)")
    assert "s3.secret-access-key" in catalog.load_credentials("work.t", catalog.load_table("work.t").location())
    assert call("POST", "namespaces/work/tables/t/metrics", json={"report-type": "scan-report"}).status_code == 204
    assert call("POST", "namespaces/work/tables/u/metrics", json={}).status_code == 404


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("GET", "namespaces/work/views", None, 501, "Iceberg views"),
        ("POST", "namespaces/work/register", {}, 501, "registering"),
        ("POST", "namespaces/work/tables/t/plan", {}, 501, "scan planning"),
        ("POST", "transactions/commit", {}, 501, "several tables"),
        ("GET", "functions", None, 501, "the endpoint GET"),
        ("GET", "namespaces?sorted=true", None, 501, '"sorted"'),
        ("POST", "namespaces", {"namespace": ["a", "b"]}, 501, "several levels"),
        ("POST", "namespaces", {"namespace": ["a"], "properties": {"location": "s3://b"}}, 501, '"location"'),
        ("POST", "namespaces", {"namespace": "a"}, 400, "namespace"),
        ("GET", "namespaces?pageSize=0", None, 400, "pageSize"),
        ("POST", "tables/rename", {}, 400, "a source and a destination"),
        ("POST", "namespaces/work/properties", {"removals": ["k"], "updates": {"k": "v"}}, 422, '"k"'),
    ],
)
def test_refusals_name_their_cause(call, method, path, body, status, words):
    reply = call(method, path, json=body)
    assert reply.status_code == reply.json()["error"]["code"] == status
    assert words in reply.json()["error"]["message"]


@pytest.mark.lake
def test_a_restarted_read_only_server_gives_the_same_table(tmp_path):
    with running(tmp_path) as first:
        w = connect(first.url)
        sql = Sql(w, next(iter(w.warehouses.list())).id, "main.default")
        sql("CREATE TABLE t AS SELECT 1 AS id")
        open_catalog(first.url, "main").load_table("default.t")
        sql("INSERT INTO t VALUES (2)")
        before = open_catalog(first.url, "main").load_table("default.t")
    with running(tmp_path, "--read-only") as second:
        catalog = open_catalog(second.url, "main")
        after = catalog.load_table("default.t")
        assert after.metadata_location == before.metadata_location
        assert sorted(after.scan().to_arrow()["id"].to_pylist()) == [1, 2]
        with pytest.raises(exceptions.ForbiddenError, match="read-only"):
            catalog.drop_table("default.t")
        with pytest.raises(exceptions.ForbiddenError, match="read-only"):
            catalog.create_namespace("sales")


@pytest.mark.lake
def test_a_guarded_server_leaves_the_key_to_the_client(tmp_path, monkeypatch):
    with running(tmp_path, "--s3-auth") as server:
        access_key, secret_key = printed_key(server)
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", access_key)
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", secret_key)
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        w = connect(server.url)
        Sql(w, next(iter(w.warehouses.list())).id, "main.default")("CREATE TABLE t AS SELECT 1 AS id")
        uri = f"{server.url}/api/2.1/unity-catalog/iceberg-rest"
        catalog = load_catalog("tarn", uri=uri, token="any", warehouse="main")
        table = catalog.load_table("default.t")
        assert table.scan().to_arrow().to_pylist() == [{"id": 1}]
        with pytest.raises(NotImplementedError, match="--s3-auth"):
            catalog.load_credentials("default.t", table.location())
