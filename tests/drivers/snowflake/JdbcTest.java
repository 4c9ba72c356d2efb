import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.TimeZone;
import java.util.zip.GZIPInputStream;

/** Drives Tarn through Snowflake's JDBC driver. The arguments are an empty folder and the JDBC URL. */
public final class JdbcTest {
  private static final int MANY = 200_000;

  private final Connection connection;
  private final Statement statement;

  private JdbcTest(Connection connection) throws SQLException {
    this.connection = connection;
    this.statement = connection.createStatement();
  }

  public static void main(String[] arguments) throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    try (Connection connection = connect(arguments[1])) {
      JdbcTest test = new JdbcTest(connection);
      test.typesGoBothWays();
      test.batchAndTransaction();
      test.largeResult();
      test.severalStatements();
      test.error();
      test.metadata();
      test.putAndGet(Path.of(arguments[0]).toAbsolutePath());
    }
    System.out.println("JDBC: passed");
  }

  private static Connection connect(String url) throws SQLException {
    Properties options = new Properties();
    options.put("timezone", "UTC");
    return DriverManager.getConnection(url, options);
  }

  private static void expect(Object got, Object want) {
    if (!Objects.deepEquals(got, want)) {
      throw new AssertionError("got " + got + ", want " + want);
    }
  }

  private ResultSet firstRow(String text) throws SQLException {
    ResultSet rows = statement.executeQuery(text);
    expect(rows.next(), true);
    return rows;
  }

  private void typesGoBothWays() throws SQLException {
    Object[] values = {
      Long.MIN_VALUE,
      new BigDecimal("1234567890123456789012345678.0123456789"),
      0.1,
      "a \"b\" \\ \n \u00e9",
      true,
      new byte[] {0, -1},
      Date.valueOf("1969-12-31"),
      Time.valueOf("23:59:58"),
      Timestamp.from(Instant.parse("1970-01-01T00:00:01.250Z")),
      Timestamp.from(Instant.parse("2024-02-29T01:02:03.456789Z")),
      null,
    };
    statement.executeUpdate(
        """
        CREATE TABLE kinds (i INT, d NUMBER(38,10), f FLOAT, s VARCHAR, b BOOLEAN, raw BINARY,
          day DATE, clock TIME, ntz TIMESTAMP_NTZ, ltz TIMESTAMP_LTZ, nothing INT)""");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO kinds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
      for (int i = 0; i < values.length; i++) {
        insert.setObject(i + 1, values[i]);
      }
      expect(insert.executeUpdate(), 1);
    }
    ResultSet row = firstRow("SELECT *, '2024-02-29 01:02:03 +05:30'::TIMESTAMP_TZ AS tz, [1] AS list FROM kinds");
    for (int i = 0; i < values.length; i++) {
      expect(row.getObject(i + 1), values[i]);
    }
    expect(row.getString("TZ"), "2024-02-29 01:02:03.000 +0530");
    expect(row.getString("LIST"), "[\n  1\n]");
    expect(row.getMetaData().getColumnType(2), Types.DECIMAL);
    expect(row.getMetaData().getScale(2), 10);
    // Not bound, since the driver itself sends a time before 1970 that has a fraction one second late.
    ResultSet early = firstRow("SELECT '1969-12-31 23:59:58.25'::TIMESTAMP_NTZ");
    expect(early.getObject(1), Timestamp.from(Instant.parse("1969-12-31T23:59:58.250Z")));
  }

  private void batchAndTransaction() throws SQLException {
    statement.executeUpdate("CREATE TABLE batch (n INT, label VARCHAR)");
    connection.setAutoCommit(false);
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO batch VALUES (?, ?)")) {
      for (int n = 1; n <= 3; n++) {
        insert.setInt(1, n);
        insert.setString(2, n == 2 ? null : "row " + n);
        insert.addBatch();
      }
      expect(insert.executeBatch(), new int[] {1, 1, 1});
    }
    connection.commit();
    expect(statement.executeUpdate("DELETE FROM batch"), 3);
    connection.rollback();
    connection.setAutoCommit(true);
    expect(firstRow("SELECT sum(n) || ' ' || count(label) FROM batch").getString(1), "6 2");
  }

  private static void expectColumn(ResultSet rows, String column, String... want) throws SQLException {
    List<String> got = new ArrayList<>();
    while (rows.next()) {
      got.add(rows.getString(column));
    }
    expect(got, List.of(want));
  }

  private void metadata() throws SQLException {
    statement.executeUpdate("CREATE TABLE parts (id INT AUTOINCREMENT PRIMARY KEY, code VARCHAR(5))");
    statement.executeUpdate("CREATE TABLE uses (part INT REFERENCES parts)");
    statement.executeUpdate("CREATE VIEW priced AS SELECT code FROM parts");
    statement.executeUpdate("CREATE FUNCTION twice(n INT) RETURNS INT AS 'n * 2'");
    DatabaseMetaData about = connection.getMetaData();
    expect(about.getCatalogs().next(), true);
    expectColumn(about.getSchemas("JDBC", null), "TABLE_SCHEM", "INFORMATION_SCHEMA", "PUBLIC");
    expectColumn(about.getTables("JDBC", "PUBLIC", "P%", null), "TABLE_TYPE", "TABLE", "VIEW");
    expectColumn(about.getTables(null, null, "PRICED", new String[] {"VIEW"}), "TABLE_SCHEM", "PUBLIC");
    expectColumn(about.getTables("JDBC", "ABSENT", null, null), "TABLE_NAME");
    expectColumn(about.getColumns("JDBC", "PUBLIC", "PARTS", null), "COLUMN_SIZE", "38", "5");
    expectColumn(about.getColumns("JDBC", "PUBLIC", "PARTS", null), "IS_AUTOINCREMENT", "YES", "NO");
    expectColumn(about.getColumns("JDBC", "PUBLIC", "ABSENT", null), "COLUMN_NAME");
    expectColumn(about.getPrimaryKeys("JDBC", "PUBLIC", "PARTS"), "COLUMN_NAME", "ID");
    expectColumn(about.getImportedKeys("JDBC", "PUBLIC", "USES"), "PKTABLE_NAME", "PARTS");
    expectColumn(about.getExportedKeys("JDBC", "PUBLIC", "PARTS"), "FKCOLUMN_NAME", "PART");
    expectColumn(about.getFunctions("JDBC", "PUBLIC", "TWICE"), "FUNCTION_NAME", "TWICE");
  }

  private void largeResult() throws SQLException {
    String text =
        """
        SELECT row_number() OVER (ORDER BY seq8()) AS n, repeat('"', 40)
        FROM TABLE(GENERATOR(ROWCOUNT => %d)) ORDER BY n""";
    ResultSet rows = statement.executeQuery(text.formatted(MANY));
    int count = 0;
    while (rows.next()) {
      expect(rows.getInt(1), ++count);
      expect(rows.getString(2).length(), 40);
    }
    expect(count, MANY);
  }

  private void severalStatements() throws SQLException {
    statement.execute("ALTER SESSION SET MULTI_STATEMENT_COUNT = 0");
    expect(statement.execute("DELETE FROM batch WHERE n > 1; SELECT n FROM batch"), false);
    expect(statement.getUpdateCount(), 2);
    expect(statement.getMoreResults(), true);
    ResultSet rows = statement.getResultSet();
    expect(rows.next() && rows.getInt(1) == 1, true);
    statement.execute("ALTER SESSION UNSET MULTI_STATEMENT_COUNT");
  }

  private void error() {
    try {
      statement.execute("SELECT * FROM missing");
      throw new AssertionError("a missing table was read");
    } catch (SQLException failure) {
      expect(failure.getErrorCode() + " " + failure.getSQLState(), "2003 42S02");
    }
  }

  private void putAndGet(Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("a.csv"), "1,one\n");
    statement.execute("CREATE STAGE files");
    expect(firstRow("PUT file://" + file + " @files").getString("status"), "UPLOADED");
    expect(firstRow("GET @files file://" + folder + "/").getString("status"), "DOWNLOADED");
    try (InputStream back = new GZIPInputStream(Files.newInputStream(folder.resolve("a.csv.gz")))) {
      expect(new String(back.readAllBytes(), StandardCharsets.UTF_8), "1,one\n");
    }
  }
}
