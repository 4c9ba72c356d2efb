"""Spark, with the plug-in, and the SQL warehouse work on the same tables and files."""

import io
import os
import re
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from databricks.sdk.service.catalog import TableType, VolumeType
from harness import Sql, connect


@pytest.fixture(scope="module")
def server(plugin_server):
    return plugin_server


@pytest.fixture(scope="module")
def w(server):
    return connect(server.url)


@pytest.fixture(scope="module")
def session(plugin_session):
    return plugin_session


@pytest.fixture
def catalog(session, w):
    """A catalog that is made after Spark has started."""
    return w.catalogs.create(f"test_{uuid.uuid4().hex[:12]}").name


@pytest.fixture
def spark(session, catalog):
    session.sql(f"USE CATALOG {catalog}")
    yield session
    session.sql("USE main.default")


@pytest.fixture
def sql(w, catalog):
    return Sql(w, next(iter(w.warehouses.list())).id, f"{catalog}.default")


def rows(frame):
    return sorted(tuple(row) for row in frame.collect())


def fails(text):
    return pytest.raises(Exception, match=re.escape(text))


def managed_folders(server):
    return set(server.lake.glob("tarn-system/tables/*"))


def test_a_new_session_starts_in_main_default_and_knows_every_catalog(session, catalog):
    assert rows(session.sql("SELECT current_catalog(), current_schema()")) == [("main", "default")]
    assert (catalog,) in rows(session.sql("SHOW CATALOGS"))
    other = session.newSession()
    other.catalog.setCurrentCatalog(catalog)
    assert other.catalog.currentCatalog() == catalog


def test_spark_reads_what_sql_wrote(spark, sql, catalog):
    sql("CREATE TABLE t (id INT, city STRING) PARTITIONED BY (city)")
    sql("INSERT INTO t VALUES (1, 'Le Havre'), (2, NULL)")
    assert rows(spark.table(f"{catalog}.default.t")) == [(1, "Le Havre"), (2, None)]
    sql("UPDATE t SET id = 3 WHERE id = 2")
    assert rows(spark.sql(f"SELECT id FROM {catalog.upper()}.DEFAULT.T")) == [(1,), (3,)]
    assert rows(spark.sql("SELECT id FROM t VERSION AS OF 1")) == [(1,), (2,)]
    made = spark.sql("DESCRIBE HISTORY t").where("version = 1").selectExpr("string(timestamp)").first()[0]
    assert rows(spark.sql(f"SELECT id FROM t TIMESTAMP AS OF '{made}'")) == [(1,), (2,)]
    sql("DROP TABLE t")
    with fails("TABLE_OR_VIEW_NOT_FOUND"):
        spark.table("t").collect()


def test_sql_reads_what_save_as_table_wrote(spark, sql, w, server, catalog):
    spark.sql("SELECT 1 AS id, 'a b:%' AS part").write.partitionBy("part").saveAsTable("t")
    table = w.tables.get(f"{catalog}.default.t")
    assert table.table_type == TableType.MANAGED
    assert table.storage_location == (server.lake / "tarn-system" / "tables" / table.table_id).as_uri()
    with fails("TABLE_OR_VIEW_ALREADY_EXISTS"):
        spark.range(1).write.saveAsTable("t")
    spark.sql("SELECT 'c' AS part, 2 AS id").write.mode("append").saveAsTable("t")
    assert sql("SELECT * FROM t ORDER BY id") == [["1", "a b:%"], ["2", "c"]]
    replacing = spark.sql("SELECT 3 AS id, 'c' AS part").write.mode("overwrite")
    replacing.option("replaceWhere", "part = 'c'").saveAsTable("t")
    assert sql("SELECT id FROM t ORDER BY id") == [["1"], ["3"]]
    spark.sql("SELECT true AS flag").write.mode("overwrite").option("overwriteSchema", True).saveAsTable("t")
    assert sql("SELECT flag FROM t") == [["true"]]
    assert w.tables.get(f"{catalog}.default.t").table_id == table.table_id


def test_rows_are_changed_by_name(spark, sql):
    spark.sql("CREATE TABLE t (id INT, n INT)")
    sql("INSERT INTO t VALUES (9, 9)")
    spark.sql("INSERT OVERWRITE t VALUES (1, 0), (2, 0), (3, 0)")
    spark.sql("UPDATE t SET n = 1 WHERE id = 1")
    spark.sql("DELETE FROM t WHERE id = 2")
    spark.sql(
        "MERGE INTO t USING (VALUES (3, 3), (4, 4) AS v(id, n)) s ON t.id = s.id "
        "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
    )
    assert sql("SELECT * FROM t ORDER BY id") == [["1", "1"], ["3", "3"], ["4", "4"]]


def test_a_commit_may_name_deletion_vectors_and_change_files(spark, server):
    features = "'delta.enableDeletionVectors' = true, 'delta.enableChangeDataFeed' = true"
    spark.sql(f"CREATE TABLE t TBLPROPERTIES ({features}) AS SELECT * FROM range(2)")
    spark.sql("UPDATE t SET id = 5 WHERE id = 0")
    assert list(server.lake.glob("tarn-system/tables/*/**/deletion_vector_*"))
    assert list(server.lake.glob("tarn-system/tables/*/_change_data/*"))
    assert rows(spark.table("t")) == [(1,), (5,)]


def test_tables_are_created_replaced_altered_and_dropped(spark, sql, w, catalog):
    spark.sql("CREATE OR REPLACE TABLE t AS SELECT 1 AS id")
    spark.sql("CREATE TABLE IF NOT EXISTS t AS SELECT 5 AS id")
    spark.sql("CREATE OR REPLACE TABLE t COMMENT 'two' TBLPROPERTIES ('a' = 'b') AS SELECT id + 1 AS id FROM t")
    spark.sql("ALTER TABLE t ADD COLUMN note STRING")
    spark.sql("ALTER TABLE t RENAME TO u")
    assert sql("SELECT * FROM u") == [["2", None]]
    table = w.tables.get(f"{catalog}.default.u")
    assert (table.comment, table.properties["a"]) == ("two", "b")
    assert [row.tableName for row in spark.sql("SHOW TABLES").collect()] == ["u"]
    spark.conf.set("spark.sql.codegen.factoryMode", "FALLBACK")  # Only generated code can decode this reply.
    assert [table.name for table in spark.catalog.listTables()] == ["u"]
    spark.conf.set("spark.sql.codegen.factoryMode", "NO_CODEGEN")
    spark.sql("DROP TABLE u")
    spark.sql("DROP TABLE IF EXISTS u")
    assert not spark.catalog.tableExists("u")
    assert sql("SHOW TABLES") == []


def test_a_failed_creation_leaves_no_name_and_no_folder(spark, sql, server):
    before = managed_folders(server)
    with fails("DIVIDE_BY_ZERO"):
        spark.sql("CREATE TABLE t AS SELECT 1 / id AS n FROM range(1)")
    with fails("INVALID_PARAMETER_VALUE"):
        spark.sql("CREATE TABLE `no spaces` (id INT)")
    with fails("SCHEMA_NOT_FOUND"):
        spark.sql("CREATE TABLE nowhere.t (id INT)")
    assert sql("SHOW TABLES") == []
    assert managed_folders(server) <= before


def test_an_external_table_outlives_its_name(spark, sql, w, catalog):
    location = f"s3://{catalog}/t"
    spark.sql(f"CREATE TABLE t LOCATION '{location}' AS SELECT 1 AS id")
    assert w.tables.get(f"{catalog}.default.t").storage_location == location
    with fails("LOCATION_OVERLAP"):
        spark.sql(f"CREATE TABLE inside (id INT) LOCATION '{location}/inside'")
    with fails("DELTA_TABLE_LOCATION_MISMATCH"):
        spark.sql(f"REPLACE TABLE t (id INT) LOCATION '{location}2'")
    spark.sql("DROP TABLE t")
    spark.sql(f"CREATE TABLE again LOCATION '{location}'")
    assert sql("SELECT * FROM again") == [["1"]]


def test_views_are_shared(spark, sql):
    sql("CREATE TABLE t AS SELECT 1 AS id")
    sql("CREATE VIEW by_sql (n) AS SELECT id + 1 FROM t")
    spark.sql("CREATE VIEW draft AS SELECT 0 AS n")
    spark.sql("CREATE OR REPLACE VIEW draft COMMENT 'tenfold' AS SELECT n * 10 AS m FROM by_sql")
    spark.sql("ALTER VIEW draft RENAME TO by_spark")
    assert rows(spark.table("by_spark")) == [(20,)]
    assert sql("SELECT m FROM by_spark") == [["20"]]
    assert sorted(row.tableName for row in spark.sql("SHOW TABLES").collect()) == ["by_spark", "by_sql", "t"]
    for wrong_kind in ["DROP TABLE by_sql", "DROP VIEW t", "CREATE OR REPLACE TABLE by_sql (id INT)"]:
        with pytest.raises(Exception, match="WRONG_COMMAND_FOR_OBJECT_TYPE|EXPECT_TABLE_NOT_VIEW"):
            spark.sql(wrong_kind)
    spark.sql("DROP VIEW by_spark")
    assert [row[1] for row in sql("SHOW TABLES")] == ["by_sql", "t"]


def test_catalogs_and_volumes_are_created_and_dropped(spark, w, catalog):
    spark.sql(f"CREATE CATALOG IF NOT EXISTS {catalog}_new")
    spark.sql(f"USE CATALOG {catalog}_new")
    spark.sql("CREATE VOLUME v")
    assert [volume.name for volume in w.volumes.list(f"{catalog}_new", "default")] == ["v"]
    with fails("ALREADY_EXISTS"):
        spark.sql("CREATE VOLUME v")
    spark.sql(f"DROP CATALOG {catalog}_new CASCADE")
    assert f"{catalog}_new" not in [found.name for found in w.catalogs.list()]


def test_schemas(spark, sql, w, catalog):
    spark.sql("CREATE SCHEMA s COMMENT 'raw' WITH DBPROPERTIES ('a' = '1')")
    spark.sql("CREATE SCHEMA IF NOT EXISTS s")
    spark.sql("ALTER SCHEMA s SET DBPROPERTIES ('b' = '2')")
    schema = w.schemas.get(f"{catalog}.s")
    assert (schema.comment, schema.properties) == ("raw", {"a": "1", "b": "2"})
    assert rows(spark.sql("SHOW SCHEMAS")) == [("default",), ("information_schema",), ("s",)]
    sql("CREATE TABLE s.t (id INT)")
    with fails("SCHEMA_NOT_EMPTY"):
        spark.sql("DROP SCHEMA s")
    spark.sql("DROP SCHEMA s CASCADE")
    with fails("SCHEMA_NOT_FOUND"):
        spark.sql("USE s")


def test_volumes_and_dbfs_hold_the_files_of_the_rest_apis(spark, sql, w, server, catalog):
    w.volumes.create(catalog, "default", "v", VolumeType.MANAGED)
    volume = f"/Volumes/{catalog}/default/v"
    w.files.upload(f"{volume}/in put/a.csv", io.BytesIO(b"id\n7\n"))
    frame = spark.read.csv(f"{volume}/in put/*.csv", header=True)
    assert rows(spark.sql(f"SELECT * FROM csv.`dbfs:{volume}/in put`")) == [("7",), ("id",)]
    frame.write.json(f"/{catalog}/out")
    written = [entry.path for entry in w.dbfs.list(f"/{catalog}/out") if not entry.path.endswith("_SUCCESS")]
    assert [w.dbfs.download(path).read() for path in written] == [b'{"id":"7"}\n']
    frame.write.save(f"{volume}/delta")
    sql(f"INSERT INTO delta.`{volume}/delta` VALUES ('8')")
    assert rows(spark.sql(f"SELECT * FROM delta.`{volume}/delta`")) == [("7",), ("8",)]
    with fails("VOLUME_DOES_NOT_EXIST"):
        frame.write.json(f"/Volumes/{catalog}/default/missing/out")
    with fails("must not contain '..'"):
        frame.write.json("s3://bucket/../../outside")
    assert not (server.lake.parent / "outside").exists()


def test_a_stream_reads_and_writes_tables_by_name(spark, sql, catalog):
    sql("CREATE TABLE source AS SELECT 1 AS id")
    writer = spark.readStream.table("source").writeStream.trigger(availableNow=True)
    writer.option("checkpointLocation", f"dbfs:/{catalog}/checkpoint").toTable("sink").awaitTermination()
    assert sql("SELECT * FROM sink") == [["1"]]


def test_deltas_python_api_finds_a_table(spark, sql, catalog):
    from delta.tables import DeltaTable

    sql("CREATE TABLE t AS SELECT * FROM range(2)")
    DeltaTable.forName(spark, f"{catalog}.default.t").delete("id = 0")
    assert sql("SELECT * FROM t") == [["1"]]
    assert DeltaTable.forName(spark, "t").toDF().count() == 1
    assert DeltaTable.forName(spark, "default.t").toDF().count() == 1


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        ("CREATE VIEW w WITH SCHEMA EVOLUTION AS SELECT 1 AS id", "EVOLUTION"),
        ("CREATE TABLE spark_catalog.default.t (id INT)", "spark_catalog"),
        ("CREATE FUNCTION g() RETURNS INT RETURN 1", "CREATE FUNCTION"),
        ("SELECT f()", "functions"),
        ("CREATE TABLE p (id INT) USING parquet", "parquet"),
        ("CREATE TABLE c SHALLOW CLONE t", "CLONE"),
        ("CREATE TABLE c LIKE t", "LIKE"),
        ("ALTER TABLE t SET LOCATION 's3://bucket/t'", "SET LOCATION"),
        ("CREATE SCHEMA s LOCATION 's3://bucket/s'", "location"),
        ("-- why\ngrant select on t to users", "GRANT"),
    ],
)
def test_what_is_missing_names_itself(spark, sql, statement, named):
    sql("CREATE TABLE t (id INT)")
    sql("CREATE FUNCTION f() RETURNS INT RETURN 1")
    with pytest.raises(Exception, match=rf"NOT_IMPLEMENTED.*{named}"):
        spark.sql(statement).collect()


def test_temporary_views_and_unknown_functions_behave_as_in_spark(spark):
    spark.sql("CREATE TEMPORARY VIEW scratch AS SELECT 1")
    assert rows(spark.table("scratch")) == [(1,)]
    spark.sql("DROP VIEW scratch")
    with fails("UNRESOLVED_ROUTINE"):
        spark.sql("SELECT misspelt(1)")


@pytest.mark.parametrize("scheme", ["file:{lake}/bucket", "dbfs:", "s3://bucket"])
def test_a_commit_does_not_replace_another(spark, server, catalog, scheme):
    java = spark._jvm
    table = f"{scheme.format(lake=server.lake)}/{catalog}"
    log = server.lake / ("tarn-system/dbfs" if scheme == "dbfs:" else "bucket") / catalog / "_delta_log"
    log.mkdir(parents=True)
    store = java.org.apache.spark.sql.delta.DeltaLog.forTable(spark._jsparkSession, table).store()
    assert store.logStoreImpl().getClass().getName() == "tarn.spark.HardLinkLogStore"
    commit = log / f"{0:020}.json"
    commit.write_text("theirs")
    with fails("FileAlreadyExistsException"):
        store.logStoreImpl().write(
            java.org.apache.hadoop.fs.Path(f"{table}/_delta_log/{commit.name}"),
            java.java.util.Collections.singletonList('{"commitInfo":{}}').iterator(),
            False,
            spark._jsc.hadoopConfiguration(),
        )
    assert {file.name: file.read_text() for file in log.iterdir()} == {commit.name: "theirs"}


def test_spark_and_the_warehouse_append_at_once_and_lose_no_row(spark, sql):
    commits = int(os.environ.get("TARN_TEST_COMMITS", "15"))
    spark.conf.set("spark.databricks.delta.writeChecksumFile.enabled", False)  # Saves a Spark job per commit.
    sql("CREATE TABLE t (writer STRING, n INT)")

    def append_by_sql(n):
        time.sleep(n % 5 * 0.1)  # So that it lands in different steps of Spark's commit.
        sql(f"INSERT INTO t VALUES ('sql', {n})")

    with ThreadPoolExecutor(1) as pool:
        for n in range(commits):
            other = pool.submit(append_by_sql, n)
            spark.sql(f"INSERT INTO t VALUES ('spark', {n})")
            other.result()
    expected = [(writer, n) for writer in ("spark", "sql") for n in range(commits)]
    assert rows(spark.table("t")) == expected
    assert sql("SELECT * FROM t ORDER BY writer, n") == [[writer, str(n)] for writer, n in expected]


def test_spark_reads_a_materialized_view_and_cannot_change_it(spark, sql):
    sql("CREATE TABLE t AS SELECT 1 AS n")
    sql("CREATE MATERIALIZED VIEW m AS SELECT n FROM t")
    sql("CREATE STREAMING TABLE s AS SELECT n FROM STREAM t")
    assert [row.tableName for row in spark.sql("SHOW TABLES").sort("tableName").collect()] == ["m", "s", "t"]
    assert rows(spark.sql("SHOW VIEWS")) == []
    merge = "MERGE INTO m USING t ON m.n = t.n WHEN MATCHED THEN DELETE"
    for text in ("INSERT INTO m VALUES (2)", "UPDATE m SET n = 2", "DELETE FROM m", merge):
        with fails("EXPECT_TABLE_NOT_VIEW"):
            spark.sql(text)
    for name in ("m", "s"):
        with fails("cannot alter or replace"):
            spark.sql(f"ALTER TABLE {name} ADD COLUMN other INT")
        with fails("cannot alter or replace"):
            spark.sql(f"CREATE OR REPLACE TABLE {name} AS SELECT 2 AS n")
    for mode in ("append", "overwrite"):
        with fails("EXPECT_TABLE_NOT_VIEW"):
            spark.sql("SELECT 2 AS n").write.mode(mode).saveAsTable("m")
    spark.sql("INSERT INTO s VALUES (2)")
    assert (rows(spark.table("m")), rows(spark.table("s"))) == ([(1,)], [(1,), (2,)])
