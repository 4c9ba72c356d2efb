"""Snowflake's external stages and pipes, with boto3 at the other end."""

import json
import uuid

import pytest
from job_tools import eventually
from s3_tools import new_bucket, s3_client, storage_options
from snowflake_client import ProgrammingError, log_in

KEYS = "CREDENTIALS = (AWS_KEY_ID = 'hiddenid' AWS_SECRET_KEY = 'hiddenkey')"


@pytest.fixture(scope="module")
def s3(server):
    return s3_client(storage_options(server.url))


@pytest.fixture
def bucket(s3):
    return new_bucket(s3)


@pytest.fixture
def put(s3, bucket):
    return lambda key, text: s3.put_object(Bucket=bucket, Key=key, Body=text.encode())


@pytest.fixture
def run(server, bucket):
    """Runs SQL in a database that has a table `t` and a stage `st` at s3://BUCKET/in/."""
    database = f"TEST_{uuid.uuid4().hex[:12].upper()}"
    with log_in(server.url, database) as connection:

        def rows(text):
            return connection.cursor().execute(text).fetchall()

        rows("CREATE TABLE t (n INT)")
        rows(f"CREATE STAGE st URL = 's3://{bucket}/in/' {KEYS}")
        yield rows
        rows(f"DROP DATABASE {database}")


def keys_of(s3, bucket):
    return [entry["Key"] for entry in s3.list_objects_v2(Bucket=bucket).get("Contents", [])]


def test_a_stage_reads_what_was_uploaded(run, put, s3, bucket):
    etag = put("in/a.csv", "1\n2\n")["ETag"].strip('"')
    put("in/deep/b.csv", "3\n")
    put("inner.csv", "4\n")
    assert [row[:3] for row in run("LIST @st PATTERN = '.*a[.]csv'")] == [(f"s3://{bucket}/in/a.csv", 4, etag)]
    assert run("SELECT $1, METADATA$FILENAME FROM @st/deep/") == [("3", "in/deep/b.csv")]
    run("CREATE FILE FORMAT f TYPE = CSV")
    inferred = run("SELECT column_name, type FROM TABLE(INFER_SCHEMA(LOCATION => '@st', FILE_FORMAT => 'f'))")
    assert inferred == [("c1", "NUMBER(1, 0)")]
    assert [row[0] for row in run("COPY INTO t FROM @st")] == [f"s3://{bucket}/in/{k}" for k in ("a.csv", "deep/b.csv")]
    run(f"COPY INTO t FROM 's3://{bucket}/in' {KEYS}")
    assert run("SELECT n FROM t ORDER BY n") == [(1,), (2,), (3,), (4,)]
    assert run("REMOVE @st/deep") == [(f"s3://{bucket}/in/deep/b.csv", "removed")]
    assert run("SELECT stage_url, stage_type FROM information_schema.stages") == [
        (f"s3://{bucket}/in/", "External Named")
    ]
    run("DROP STAGE st")
    assert keys_of(s3, bucket) == ["in/a.csv", "inner.csv"]


def test_an_unload_is_an_object(run, s3, bucket):
    plain = "FROM (SELECT 7) FILE_FORMAT = (COMPRESSION = NONE)"
    run(f"COPY INTO @st/one.csv {plain} SINGLE = TRUE")
    run(f"COPY INTO 's3://{bucket}/out/' {plain} {KEYS}")
    assert keys_of(s3, bucket) == ["in/one.csv", "out/data_0_0_0.csv"]
    assert s3.get_object(Bucket=bucket, Key="out/data_0_0_0.csv")["Body"].read() == b"7\n"


def test_a_url_needs_no_quotes(run, bucket):
    run(f"COPY INTO s3://{bucket}/out/ FROM (SELECT 7) {KEYS}")
    run(f"COPY INTO t FROM s3://{bucket}/out/\n{KEYS}")
    assert run("SELECT n FROM t") == [(7,)]


def test_keys_are_never_shown(w, run, bucket):
    run(f"COPY INTO t FROM 's3://{bucket}/' {KEYS}")
    run(f"EXECUTE IMMEDIATE $$ CREATE STAGE scripted URL = 's3://{bucket}/' {KEYS} $$")
    run(f"CREATE STAGE noted // It's a comment.\n URL = 's3://{bucket}/' {KEYS}")
    run(f"ALTER STAGE st SET {KEYS}")

    def history():
        return [query.query_text for query in w.query_history.list(max_results=100).res]

    texts = eventually(history, lambda texts: any(text.startswith("ALTER STAGE st") for text in texts))
    assert "hidden" not in str([texts, run("SHOW STAGES"), run("DESC STAGE st")])


def test_what_snowflake_refuses(run, bucket, tmp_path):
    (tmp_path / "a.csv").write_text("1")
    for text, cause in [
        (f"PUT file://{tmp_path}/a.csv @st", "GET and PUT commands are not supported with external stage"),
        (f"GET @st file://{tmp_path}/", "GET and PUT commands are not supported with external stage"),
        (f"COPY INTO t FROM 's3://{bucket}-absent/'", "NoSuchBucket"),
        (f"COPY INTO 's3://{bucket}-absent/' FROM t", "NoSuchBucket"),
        (f"COPY INTO t FROM @st {KEYS}", "CREDENTIALS"),
        ("LIST @st/../", "must not contain"),
    ]:
        with pytest.raises(ProgrammingError, match=cause):
            run(text)


def test_an_integration_limits_the_locations(run, put, bucket):
    name = bucket.replace("-", "_")
    run(f"""CREATE STORAGE INTEGRATION {name} TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'S3' ENABLED = TRUE
        STORAGE_AWS_ROLE_ARN = 'arn:aws:iam::123456789012:role/lake'
        STORAGE_ALLOWED_LOCATIONS = ('s3://{bucket}/in/') STORAGE_BLOCKED_LOCATIONS = ('s3://{bucket}/in/private/')""")
    put("in/a.csv", "1")
    put("in/private/b.csv", "2")
    run(f"ALTER STAGE st SET STORAGE_INTEGRATION = {name}")
    assert run("SELECT $1 FROM @st") == [("1",)]
    for text in ["LIST @st/private/", f"COPY INTO t FROM 's3://{bucket}/' STORAGE_INTEGRATION = {name}"]:
        with pytest.raises(ProgrammingError, match="is not allowed by integration"):
            run(text)
    run(f"GRANT USAGE ON INTEGRATION {name} TO ROLE PUBLIC")
    assert ("USAGE", "INTEGRATION") in [row[1:3] for row in run(f"SHOW GRANTS ON INTEGRATION {name}")]
    run(f"DROP INTEGRATION {name}")


def test_a_pipe_takes_each_new_file_once(run, put):
    def wait_for(last):
        return eventually(lambda: [n for (n,) in run("SELECT n FROM t ORDER BY n")], lambda found: last in found)

    def status():
        return json.loads(run("SELECT SYSTEM$PIPE_STATUS('p')")[0][0])

    put("in/day/earlier.csv", "1")
    run("CREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO t FROM @st/day/ PATTERN = 'day/.*[.]csv'")
    put("in/day/notes.txt", "90")
    put("in/elsewhere.csv", "91")
    put("in/day/bad.csv", "no number")
    put("in/day/it's \\ here.csv", "2")
    assert wait_for(2) == [2]

    put("in/day/it's \\ here.csv", "92")
    run("COPY INTO @st/day/unloaded.csv FROM (SELECT 3) SINGLE = TRUE")  # No event tells of this one.
    assert wait_for(3) == [2, 3]

    run("ALTER PIPE p SET PIPE_EXECUTION_PAUSED = TRUE")
    put("in/day/paused.csv", "4")
    assert eventually(status, lambda now: now["pendingFileCount"] == 1)["executionState"] == "PAUSED"
    run("ALTER PIPE p SET PIPE_EXECUTION_PAUSED = FALSE")
    assert run("ALTER PIPE p REFRESH") == [("earlier.csv", "SENT")]
    assert wait_for(4) == [1, 2, 3, 4]


def test_a_cloned_pipe_waits_and_then_fills_the_clone(run, put):
    run("CREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO t FROM @st")
    run("CREATE SCHEMA twin CLONE public")
    put("in/a.csv", "1")
    assert eventually(lambda: run("SELECT n FROM public.t")) == [(1,)]
    assert "STOPPED_CLONED" in run("SELECT SYSTEM$PIPE_STATUS('twin.p')")[0][0]
    run("ALTER PIPE twin.p SET PIPE_EXECUTION_PAUSED = FALSE")
    put("in/b.csv", "2")
    assert eventually(lambda: run("SELECT n FROM twin.t")) == [(2,)]
