"""Buckets of a MinIO, mapped into Tarn."""

import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import pyarrow as pa
import pytest
import requests
from databricks.sdk import errors
from deltalake import DeltaTable, write_deltalake
from harness import BINARY, Sql, StatementFailed, connect, free_port, running
from job_tools import eventually
from s3_tools import minio_running, new_bucket, refused, s3_client, storage_options
from snowflake_client import ProgrammingError, log_in

USER, PASSWORD = "elsewhere", "secret/with+signs"
CACHE_BYTES = 1_000_000


def mapping(name, url, bucket, password=PASSWORD):
    return f"{name}={url.replace('//', f'//{USER}:{password}@')}/{bucket}"


@pytest.fixture(scope="module")
def t(tmp_path_factory):
    """`there` calls MinIO, whose `bucket` is "far" to `here`, `sql` and `w`, which call Tarn."""
    with ExitStack() as servers:
        url = servers.enter_context(minio_running(tmp_path_factory.mktemp("minio"), USER, PASSWORD))
        options = {"aws_endpoint_url": url, "aws_access_key_id": USER, "aws_secret_access_key": PASSWORD}
        options |= {"aws_region": "us-east-1", "aws_allow_http": "true"}
        there = s3_client(options)
        bucket = new_bucket(there)
        mappings = [mapping("far", url, bucket), mapping("locked", url, bucket, "wrong")]
        mappings += [mapping("gone", url, "absent"), mapping("down", f"http://127.0.0.1:{free_port()}", bucket)]
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TARN_MAP_BUCKET", " ".join(mappings))
            server = servers.enter_context(running(tmp_path_factory.mktemp("tarn"), "--bucket-cache=1MB"))
        w = connect(server.url)
        yield SimpleNamespace(
            server=server,
            w=w,
            sql=Sql(w, next(iter(w.warehouses.list())).id, "main.default"),
            here=s3_client(storage_options(server.url)),
            there=there,
            bucket=bucket,
            options=options,
            put=lambda key, body, **more: there.put_object(Bucket=bucket, Key=key, Body=body, **more),
        )


def lines(t, folder):
    return [value for [value] in t.sql(f"SELECT value FROM text.`s3://far/{folder}` ORDER BY value")]


def test_each_statement_sees_the_objects_as_they_are(t):
    t.put("files/a.txt", b"one")
    t.put("files/b.txt", b"two")
    t.put("files-beside/c.txt", b"other")
    assert lines(t, "files") == ["one", "two"]
    t.put("files/a.txt", b"uno")
    t.there.delete_object(Bucket=t.bucket, Key="files/b.txt")
    assert lines(t, "files") == lines(t, "files/a.txt") == ["uno"]
    t.there.delete_object(Bucket=t.bucket, Key="files/a.txt")
    with pytest.raises(StatementFailed, match="PATH_NOT_FOUND"):
        lines(t, "files")


def test_a_table_follows_its_commits_and_takes_no_writes(t):
    location = f"s3://{t.bucket}/table"
    write_deltalake(location, pa.table({"n": [1]}), storage_options=t.options)
    t.sql("CREATE TABLE far LOCATION 's3://far/table'")
    assert t.sql("SELECT sum(n) FROM far") == [["1"]]
    wider = pa.table({"n": [2], "m": [0]})
    write_deltalake(location, wider, mode="append", schema_mode="merge", storage_options=t.options)
    assert [column.name for column in t.w.tables.get("main.default.far").columns] == ["n", "m"]
    assert t.sql("SELECT sum(n) FROM far") == t.sql("SELECT sum(n) FROM delta.`s3://far/table`") == [["3"]]
    assert t.sql("SELECT sum(n) FROM far VERSION AS OF 0") == [["1"]]
    for text in [
        "INSERT INTO far VALUES (3, 0)",
        "DELETE FROM far",
        "ALTER TABLE far ADD COLUMN k INT",
        "OPTIMIZE far",
        "VACUUM far",
        "CREATE TABLE new (n INT) LOCATION 's3://far/new'",
    ]:
        with pytest.raises(StatementFailed, match="NOT_IMPLEMENTED.*writing to the bucket far"):
            t.sql(text)
    assert DeltaTable(location, storage_options=t.options).version() == 1

    iceberg = f"{t.server.url}/api/2.1/unity-catalog/iceberg-rest/v1/catalogs/main/namespaces/default/tables/far"
    assert requests.get(iceberg, headers={"Authorization": "Bearer any"}, timeout=60).status_code == 501

    for entry in t.there.list_objects_v2(Bucket=t.bucket, Prefix="table/")["Contents"]:
        t.there.delete_object(Bucket=t.bucket, Key=entry["Key"])
    write_deltalake(location, pa.table({"n": [7]}), storage_options=t.options)
    assert t.sql("SELECT * FROM far") == [["7"]]


def test_s3_clients_read_it(t):
    etag = t.put("objects/a", b"first", ContentType="text/plain", Metadata={"kind": "test"})["ETag"]
    got = t.here.get_object(Bucket="far", Key="objects/a")
    assert (got["Body"].read(), got["ETag"]) == (b"first", etag)
    assert (got["ContentType"], got["Metadata"]) == ("text/plain", {"kind": "test"})
    assert (t.server.lake / ".tarn/mapped/far/objects/a").read_bytes() == b"first"
    t.put("objects/a", b"again")
    assert t.here.get_object(Bucket="far", Key="objects/a", Range="bytes=1-2")["Body"].read() == b"ga"
    with refused(412):
        t.here.get_object(Bucket="far", Key="objects/a", IfMatch=etag)
    t.put("objects/large", b"x" * 2 * CACHE_BYTES)
    assert len(t.here.get_object(Bucket="far", Key="objects/large")["Body"].read()) == 2 * CACHE_BYTES
    for key in ("objects/deep/1", "objects/deep/2", "objects/z"):
        t.put(key, b"")
    pages = t.here.get_paginator("list_objects_v2").paginate(
        Bucket="far", Prefix="objects/", Delimiter="/", PaginationConfig={"PageSize": 1}
    )
    names = list(pages.search("[Contents[].Key, CommonPrefixes[].Prefix][]"))
    assert [name for name in names if name] == ["objects/a", "objects/deep/", "objects/large", "objects/z"]
    assert "far" in [bucket["Name"] for bucket in t.here.list_buckets()["Buckets"]]
    t.there.delete_object(Bucket=t.bucket, Key="objects/a")
    with refused(404, "NoSuchKey"):
        t.here.get_object(Bucket="far", Key="objects/a")


def test_s3_clients_cannot_change_it(t):
    t.put("kept", b"1")
    for change in (t.here.put_object, t.here.delete_object, t.here.create_multipart_upload):
        with refused(501, saying="writing to the bucket far"):
            change(Bucket="far", Key="kept")
    with refused(409):
        t.here.create_bucket(Bucket="far")
    assert t.here.get_object(Bucket="far", Key="kept")["Body"].read() == b"1"


def test_volumes_stages_and_pipes_read_it(t):
    t.put("in/a.csv", b"1")
    t.sql("CREATE EXTERNAL VOLUME far LOCATION 's3://far/in'")
    assert t.w.files.download("/Volumes/main/default/far/a.csv").contents.read() == b"1"
    with pytest.raises(errors.NotImplemented, match="writing to the bucket far"):
        t.w.files.delete("/Volumes/main/default/far/a.csv")
    with log_in(t.server.url, "FAR") as connection:
        cursor = connection.cursor()
        cursor.execute("CREATE TABLE t (n INT)")
        cursor.execute("CREATE STAGE st URL = 's3://far/in/'")
        for text in ("REMOVE @st", "COPY INTO @st/out FROM (SELECT 1)", "COPY INTO t FROM @st PURGE = TRUE"):
            with pytest.raises(ProgrammingError, match="writing to the bucket far"):
                cursor.execute(text)
        cursor.execute("CREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO t FROM @st")
        t.put("in/b.csv", b"2")
        assert eventually(lambda: cursor.execute("SELECT n FROM t").fetchall()) == [(2,)]
        cursor.execute("DROP PIPE p")


def test_the_cache_is_bounded(t):
    for folder in "abc":
        t.put(f"big/{folder}/data.txt", folder.encode() * (CACHE_BYTES * 2 // 5))
    for folder in "abca":
        assert t.sql(f"SELECT left(value, 1) FROM text.`s3://far/big/{folder}`") == [[folder]]
        copies = (t.server.lake / ".tarn/mapped/far").rglob("*")
        assert sum(copy.stat().st_size for copy in copies if copy.is_file()) <= CACHE_BYTES
    assert [row[0] for row in t.sql("LIST 's3://far/big' LIMIT 2")] == ["s3://far/big/a/", "s3://far/big/b/"]
    together = " UNION ALL ".join(f"SELECT length(value) FROM text.`s3://far/big/{folder}`" for folder in "abc")
    for text in ("SELECT * FROM read_files('s3://far/big', format => 'text')", together):
        with pytest.raises(StatementFailed, match="--bucket-cache"):
            t.sql(text)


@pytest.mark.parametrize(
    ("bucket", "cause"), [("down", "cannot be read"), ("locked", "refuses the keys"), ("gone", "does not exist")]
)
def test_a_server_that_fails_is_named(t, bucket, cause):
    copy = t.server.lake / ".tarn/mapped" / bucket / "a.txt"
    copy.write_text("stale")
    with pytest.raises(StatementFailed, match=f"{bucket} is mapped to http://127.0.0.1.*{cause}") as failure:
        t.sql(f"SELECT * FROM text.`s3://{bucket}/a.txt`")
    assert PASSWORD not in failure.value.message
    with pytest.raises(t.here.exceptions.ClientError, match=cause):
        t.here.list_objects_v2(Bucket=bucket)


@pytest.mark.parametrize(
    ("flag", "cause"),
    [(mapping("far", "ftp://127.0.0.1:1", "b-1"), "must be"), (mapping("own", "http://127.0.0.1:1", "b-1"), "own")],
)
def test_a_bad_mapping_stops_the_start_and_shows_no_key(tmp_path, flag, cause):
    (tmp_path / "lake/own").mkdir(parents=True)
    command = [BINARY, "up", "--port", "0", "--data-dir", tmp_path, "--map-bucket", flag]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert ended.returncode != 0 and cause in ended.stderr and PASSWORD not in ended.stderr
