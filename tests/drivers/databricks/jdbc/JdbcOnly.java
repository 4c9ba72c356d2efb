import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;

/** What JDBC has and the other drivers lack. */
final class JdbcOnly {
  private JdbcOnly() {}

  static void batch(Connection connection) throws SQLException {
    execute(connection, "CREATE TABLE batched (n INT, label STRING)");
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO batched (n, label) VALUES (?, ?)")) {
      for (int n = 1; n <= 3; n++) {
        insert.setInt(1, n);
        insert.setString(2, n == 2 ? null : "it's " + n);
        insert.addBatch();
      }
      Suite.expect(insert.executeBatch(), new int[] {1, 1, 1});
    }
    Suite.expect(value(connection, "SELECT concat_ws(' ', sum(n), count(label), max(label)) FROM batched"), "6 2 it's 3");
  }

  static void declaredTypes(Connection connection) throws SQLException {
    int[] types = {
      Types.BIT, Types.BOOLEAN, Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.REAL, Types.FLOAT, Types.DOUBLE,
      Types.NUMERIC, Types.DECIMAL, Types.CHAR, Types.VARCHAR, Types.BINARY, Types.DATE, Types.TIMESTAMP
    };
    try (PreparedStatement statement = connection.prepareStatement("SELECT CAST(? AS STRING) AS v")) {
      for (int type : types) {
        statement.setNull(1, type);
        Suite.expect(Values.rows(statement.executeQuery(), List.of("v")).toString(), "[[null]]");
      }
      statement.setObject(1, "ab", Types.CHAR);
      Suite.expect(Values.rows(statement.executeQuery(), List.of("v")), List.of(List.of("ab")));
    }
  }

  static void namespace(Connection connection) throws SQLException {
    Suite.expect(connection.isValid(60), true);
    Suite.expect(List.of(connection.getCatalog(), connection.getSchema()), List.of("main", Suite.SCHEMA));
    execute(connection, "CREATE CATALOG " + Suite.SCHEMA);
    execute(connection, "CREATE SCHEMA " + Suite.SCHEMA + ".other");
    connection.setCatalog(Suite.SCHEMA);
    connection.setSchema("other");
    Suite.expect(value(connection, "SELECT current_catalog() || '.' || current_schema()"), Suite.SCHEMA + ".other");
  }

  static void keys(Connection connection) throws SQLException {
    execute(connection, "CREATE TABLE parent (id INT NOT NULL, CONSTRAINT parent_key PRIMARY KEY (id))");
    execute(connection, "CREATE TABLE child (parent_id INT, CONSTRAINT child_link FOREIGN KEY (parent_id) REFERENCES parent)");
    DatabaseMetaData database = connection.getMetaData();
    Suite.expect(
        Values.rows(database.getPrimaryKeys("main", Suite.SCHEMA, "parent"), List.of("COLUMN_NAME", "KEY_SEQ", "PK_NAME")),
        List.of(List.of("id", "1", "parent_key")));
    List<String> fields = List.of("PKTABLE_NAME", "PKCOLUMN_NAME", "FKCOLUMN_NAME", "FK_NAME");
    List<List<String>> link = List.of(List.of("parent", "id", "parent_id", "child_link"));
    Suite.expect(Values.rows(database.getImportedKeys("main", Suite.SCHEMA, "child"), fields), link);
    Suite.expect(
        Values.rows(database.getCrossReference("main", Suite.SCHEMA, "parent", "main", Suite.SCHEMA, "child"), fields), link);
  }

  static void limits(Connection connection) throws Exception {
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(2);
      ResultSet results = statement.executeQuery("SELECT id FROM range(100) ORDER BY id");
      Suite.expect(Values.rows(results, List.of("id")), List.of(List.of("0"), List.of("1")));
      statement.setQueryTimeout(1);
      statement.executeQuery("SELECT count(*) FROM range(1000000000000000) WHERE id % 7 = 2");
    } catch (SQLTimeoutException expected) {
      return;
    }
    throw new AssertionError("an endless query ended");
  }

  static void sqlState(Connection connection) {
    try {
      execute(connection, "SELECT * FROM absent");
    } catch (SQLException failure) {
      Suite.expect(failure.getSQLState(), "42P01");
      return;
    }
    throw new AssertionError("a missing table was read");
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
  }

  private static String value(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      Suite.expect(results.next(), true);
      return results.getString(1);
    }
  }
}
