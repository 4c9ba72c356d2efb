import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** DatabaseMetaData, which must give the same answers by Thrift's calls and by the REST mode's SQL. */
final class Listings {
  private static final String SCHEMA = Suite.SCHEMA;

  private Listings() {}

  static void tables(Connection connection) throws SQLException {
    execute(
        connection,
        "CREATE TABLE list_a (id INT NOT NULL, price DECIMAL(9,2) COMMENT 'net', code VARCHAR(8), at TIMESTAMP) COMMENT 'first'",
        "CREATE VIEW listxa AS SELECT id FROM list_a");
    DatabaseMetaData database = connection.getMetaData();
    expect(database.getTables("main", SCHEMA, "LIST_A", null), "TABLE_NAME TABLE_TYPE REMARKS", "list_a|TABLE|first", "listxa|VIEW|");
    expect(database.getTables(null, SCHEMA, "list\\_a", null), "TABLE_CAT TABLE_NAME", "main|list_a");
    expect(database.getTables("main", SCHEMA, "list%", new String[] {"VIEW"}), "TABLE_NAME", "listxa");
    expect(database.getTables("absent", null, "list%", null), "TABLE_NAME");
    expect(database.getSchemas(null, SCHEMA), "TABLE_CATALOG TABLE_SCHEM", "main|" + SCHEMA);
    expect(
        database.getColumns("main", SCHEMA, "list\\_a", null),
        "ORDINAL_POSITION COLUMN_NAME TYPE_NAME COLUMN_SIZE DECIMAL_DIGITS IS_NULLABLE REMARKS",
        "1|id|INT|10|0|NO|",
        "2|price|DECIMAL|9|2|YES|net",
        "3|code|VARCHAR|8|0|YES|",
        "4|at|TIMESTAMP|29|9|YES|");
    expect(database.getColumns(null, SCHEMA, "list%", "id"), "TABLE_NAME COLUMN_NAME", "list_a|id", "listxa|id");
    expect(database.getPrimaryKeys("main", SCHEMA, "list_a"), "COLUMN_NAME");
  }

  static void routines(Connection connection) throws SQLException {
    execute(
        connection,
        "CREATE FUNCTION listed_tax(x INT) RETURNS INT COMMENT 'adds tax' RETURN x + 1",
        "CREATE PROCEDURE listed_job(IN n INT) LANGUAGE SQL SQL SECURITY INVOKER AS BEGIN SELECT n; END");
    DatabaseMetaData database = connection.getMetaData();
    expect(database.getFunctions("main", SCHEMA, "listed%"), "FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE", SCHEMA + "|listed_tax|adds tax|1");
    expect(database.getProcedures("main", SCHEMA, "listed%"), "PROCEDURE_NAME", "listed_job");
    expect(database.getProcedureColumns("main", SCHEMA, "listed%", "%"), "COLUMN_NAME TYPE_NAME", "n|INT");
  }

  private static void execute(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Fields are parted by spaces, and a row's values by bars. */
  private static void expect(ResultSet results, String fields, String... rows) throws SQLException {
    try (results) {
      List<String> got = Values.rows(results, List.of(fields.split(" "))).stream().map(row -> String.join("|", row)).toList();
      Suite.expect(got, List.of(rows));
    }
  }
}
