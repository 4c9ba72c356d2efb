"""Spark's Iceberg runtime reads Tarn's tables with the rows that SQL gives, and writes its own."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, Sql, connect, settings
from plugin_spark import FOR_TINY_QUERIES

HOME = ROOT / ".tools" / "iceberg"
TYPES = (
    "id INT, flag BOOLEAN, big BIGINT, single FLOAT, wide DOUBLE, `unit price` DECIMAL(9,2), exact DECIMAL(38,10),"
    " text STRING, raw BINARY, day DATE, at TIMESTAMP, local TIMESTAMP_NTZ, list ARRAY<ARRAY<INT>>,"
    " map MAP<STRING, STRUCT<a: INT>>, struct STRUCT<x: INT, l: ARRAY<STRING>>"
)
VALUES = (
    "VALUES (1, true, -5000000000, 1.5, double('NaN'), -1.28, -12345678901234567890.5, 'a/b é', X'6162',"
    " DATE '1969-12-31', TIMESTAMP '2024-01-02 03:04:05.000006', TIMESTAMP_NTZ '1960-01-01 00:00:00.5',"
    " array(array(1, NULL)), map('k', named_struct('a', 1)), named_struct('x', 1, 'l', array('a'))),"
    " (2" + ", NULL" * 14 + ")"
)


class SparkFailed(Exception):
    """A statement failed in Spark."""


@pytest.fixture(scope="module")
def sql(plugin_server):
    w = connect(plugin_server.url)
    w.schemas.create("iceberg", "main")
    return Sql(w, next(iter(w.warehouses.list())).id, "main.iceberg")


@pytest.fixture(scope="module")
def spark(plugin_server, sql, tmp_path_factory):
    """`spark(text)` runs a statement in the same schema as `sql`."""
    printed = dict(line.split(" ", 1) for line in settings(plugin_server.url, "spark-iceberg").splitlines() if line)
    printed["spark.driver.extraClassPath"] = os.pathsep.join(map(str, sorted(HOME.glob("*.jar"))))
    printed["spark.sql.catalog.tarn.cache-enabled"] = "false"
    python, folder = str(HOME / "bin" / "python"), tmp_path_factory.mktemp("iceberg")
    environment = {name: value for name, value in os.environ.items() if name != "SPARK_HOME"}
    environment |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": python, "AWS_EC2_METADATA_DISABLED": "true"}
    command, pipe = [python, str(Path(__file__).with_name("iceberg_spark.py"))], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=folder, env=environment) as process:

        def run(text):
            print(json.dumps(text), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            if "error" in answer:
                raise SparkFailed(answer["error"])
            return answer["rows"]

        print(json.dumps(FOR_TINY_QUERIES | printed), file=process.stdin, flush=True)
        run("USE tarn.iceberg")
        yield run


@pytest.fixture
def agree(spark, sql):
    """Compares a table's rows, which both engines spell alike as text, and gives them."""

    def compare(table, in_spark="", in_sql=""):
        query = "SELECT CAST(struct(*) AS STRING) FROM {} {} ORDER BY 1"
        rows = sql(query.format(table, in_sql))
        assert spark(query.format(table, in_spark)) == rows
        return [row[0] for row in rows]

    return compare


def operations(sql, table):
    return [row[4] for row in reversed(sql(f"DESCRIBE HISTORY {table}"))]


@pytest.mark.parametrize("form", ["delta", "iceberg"])
def test_it_reads_every_type_of_a_partitioned_table(sql, spark, agree, form):
    columns = TYPES.replace("`unit price`", "price")
    sql(f"CREATE TABLE typed_{form} ({columns}) USING {form} PARTITIONED BY (text, day, price, at)")
    sql(f"INSERT INTO typed_{form} {VALUES}")
    assert len(agree(f"typed_{form}")) == 2
    assert spark(f"SELECT id FROM typed_{form} WHERE text = 'a/b é' AND big < 0 AND wide > 0") == [[1]]


def test_it_reads_after_a_rename_and_an_older_snapshot(sql, spark, agree):
    sql("CREATE TABLE old (id INT, name STRING, part STRING) PARTITIONED BY (part)")
    sql("INSERT INTO old VALUES (1, 'a', 'p'), (2, 'b', 'q')")
    sql("ALTER TABLE old SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')")
    sql("ALTER TABLE old RENAME COLUMN name TO label")
    sql("ALTER TABLE old RENAME COLUMN part TO name")
    sql("ALTER TABLE old RENAME TO renamed")
    sql("UPDATE renamed SET label = 'c' WHERE id = 2")
    assert agree("renamed") == ["{1, a, p}", "{2, c, q}"]
    [[first]] = spark("SELECT snapshot_id FROM tarn.iceberg.renamed.snapshots WHERE parent_id IS NULL")
    assert agree("renamed", f"VERSION AS OF {first}", "VERSION AS OF 1") == ["{1, a, p}", "{2, b, q}"]


def test_it_reads_deletion_vectors(plugin_session, sql, spark, agree):
    vectors = "TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"
    sql(f"CREATE TABLE vectors PARTITIONED BY (part) {vectors} AS SELECT id, id % 2 AS part FROM range(10)")
    plugin_session.sql("DELETE FROM main.iceberg.vectors WHERE id % 3 = 0")
    assert len(agree("vectors")) == 6
    assert spark("SELECT sum(record_count) FROM tarn.iceberg.vectors.delete_files") == [[4]]


def test_it_creates_and_writes_every_type(plugin_session, sql, spark, agree):
    spark(f"CREATE TABLE own ({TYPES}) USING iceberg PARTITIONED BY (text, day, `unit price`, at) COMMENT 'Mine'")
    spark(f"INSERT INTO own {VALUES}")
    sql(f"INSERT INTO own {VALUES}")
    rows = agree("own")
    assert rows == [rows[0]] * 2 + [rows[2]] * 2
    assert sql("SELECT count(*) FROM own WHERE wide > 0 AND single = 1.5 AND exact < 0") == [["2"]]
    through_delta = plugin_session.sql("SELECT CAST(struct(*) AS STRING) FROM main.iceberg.own ORDER BY 1")
    assert [row[0] for row in through_delta.collect()] == rows


def test_it_changes_rows_and_columns(sql, spark, agree):
    spark("CREATE TABLE changed USING iceberg PARTITIONED BY (part) AS SELECT int(id), id % 2 AS part FROM range(6)")
    spark("DELETE FROM changed WHERE id = 0")
    spark("ALTER TABLE changed ADD COLUMN note STRING")
    spark("UPDATE changed SET note = 'updated' WHERE id = 2")
    spark("ALTER TABLE changed RENAME COLUMN note TO remark")
    spark("ALTER TABLE changed ALTER COLUMN id TYPE BIGINT")
    spark(
        "MERGE INTO changed t USING (VALUES (4), (5000000000) s(id)) ON t.id = s.id"
        " WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id, part) VALUES (s.id, 0)"
    )
    spark("INSERT OVERWRITE changed PARTITION (part = 1) VALUES (7, 'only')")
    sql("INSERT INTO changed VALUES (9, 1, 'sql')")
    spark("CALL tarn.system.rewrite_data_files(table => 'iceberg.changed', options => map('min-input-files', '2'))")
    assert agree("changed") == ["{2, 0, updated}", "{5000000000, 0, null}", "{7, 1, only}", "{9, 1, sql}"]
    history = operations(sql, "changed")
    assert (history[0], history[-1], len(history)) == ("CREATE TABLE AS SELECT", "OPTIMIZE", 10)

    spark("CREATE OR REPLACE TABLE changed USING iceberg AS SELECT 'text' AS id, array(1) AS other")
    sql("INSERT INTO changed VALUES ('sql', array(2))")
    assert agree("changed") == ["{sql, [2]}", "{text, [1]}"]


def test_what_delta_lacks_is_refused(sql, spark, agree):
    spark("CREATE TABLE kept USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') AS FROM range(3)")
    sql("CREATE TABLE plain (id BIGINT)")
    for statement, word in [
        ("DELETE FROM kept WHERE id = 1", "delete files"),
        ("ALTER TABLE kept CREATE BRANCH audit", "branches and tags"),
        ("CREATE TABLE daily (at TIMESTAMP, n INT) USING iceberg PARTITIONED BY (days(at))", "transform day"),
        ("CALL tarn.system.remove_orphan_files('iceberg.plain')", "GC is disabled"),
        ("INSERT INTO plain VALUES (1)", "not created as an Iceberg table"),
    ]:
        with pytest.raises(SparkFailed, match=word):
            spark(statement)
    assert agree("kept") == ["{0}", "{1}", "{2}"]
