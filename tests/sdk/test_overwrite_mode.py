"""Dynamic partition overwrites, which a session on a cluster can ask for."""

import pytest
from databricks.sql.exc import ServerOperationError
from sql_connector import open_session

MODE = "spark.sql.sources.partitionOverwriteMode"


@pytest.fixture
def run(server, w, schema):
    """Runs a statement on a cluster whose configuration has the dynamic mode."""
    version = "16.4.x-scala2.12"
    cluster = w.clusters.create(version, node_type_id="m5d.large", num_workers=0, spark_conf={MODE: "dynamic"})
    with open_session(server.url, f"/sql/protocolv1/o/0/{cluster.cluster_id}") as connection:
        cursor = connection.cursor()
        cursor.execute(f"USE {schema}")
        yield lambda text: cursor.execute(text).fetchall()
    w.clusters.permanent_delete(cluster.cluster_id)


def ids(run, table):
    return [row.id for row in run(f"SELECT id FROM {table} ORDER BY id")]


def test_only_the_partitions_that_get_rows_are_replaced(run):
    run("CREATE TABLE parts (id INT, day INT, kind STRING) PARTITIONED BY (day, kind)")
    run("INSERT INTO parts VALUES (1, 1, 'a'), (2, 1, 'b'), (3, 2, 'a'), (4, 2, NULL)")
    for insert, expected in [
        ("VALUES (5, 1, 'a'), (6, 1, 'a'), (7, 2, NULL)", [2, 3, 5, 6, 7]),
        ("PARTITION (day, kind) BY NAME SELECT 'b' AS kind, 8 AS id, 1L AS day", [3, 5, 6, 7, 8]),
        ("PARTITION (day = 2, kind) SELECT 9, 'a'", [5, 6, 7, 8, 9]),
        ("SELECT * FROM parts WHERE false", [5, 6, 7, 8, 9]),
        ("SELECT id + 10, day, kind FROM parts WHERE id = 5", [7, 8, 9, 15]),
    ]:
        run(f"INSERT OVERWRITE parts {insert}")
        assert ids(run, "parts") == expected, insert
    with pytest.raises(ServerOperationError, match="NOT_IMPLEMENTED.*`kind`"):
        run("INSERT OVERWRITE parts (id, day) VALUES (10, 1)")

    run(f"SET {MODE} = STATIC")
    run("INSERT OVERWRITE parts VALUES (11, 1, 'a')")
    assert ids(run, "parts") == [11]
    with pytest.raises(ServerOperationError, match="INVALID_CONF_VALUE"):
        run(f"SET {MODE} = sometimes")


def test_a_table_without_partitions_is_replaced_whole(run):
    run("CREATE TABLE plain AS SELECT 1 AS id")
    run("INSERT OVERWRITE plain VALUES (2)")
    assert ids(run, "plain") == [2]
