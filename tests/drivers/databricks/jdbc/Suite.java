import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs suite.json through Databricks' JDBC driver. README.md describes the steps, and run.sh sets the variables. */
public final class Suite {
  static final String SCHEMA = System.getenv("SUITE_SCHEMA");

  /** A case, on a connection of its own. */
  interface Case {
    void run(Connection connection) throws Exception;
  }

  private Suite() {}

  public static void main(String[] arguments) throws Exception {
    boolean passed = true;
    String suite = Files.readString(Path.of("suite.json")).replace("{schema}", SCHEMA);
    for (JsonElement element : JsonParser.parseString(suite).getAsJsonArray()) {
      JsonObject written = element.getAsJsonObject();
      passed &= passes(written.get("name").getAsString(), connection -> {
        for (JsonElement step : written.getAsJsonArray("steps")) {
          run(connection, Step.of(step.getAsJsonObject(), System.getenv("SUITE_DRIVER")));
        }
      });
    }
    passed &= passes("batch", JdbcOnly::batch);
    passed &= passes("declared types", JdbcOnly::declaredTypes);
    passed &= passes("namespace", JdbcOnly::namespace);
    passed &= passes("keys", JdbcOnly::keys);
    passed &= passes("limits", JdbcOnly::limits);
    passed &= passes("SQL state", JdbcOnly::sqlState);
    passed &= passes("tables and columns", Listings::tables);
    passed &= passes("routines", Listings::routines);
    passed &= passes("volumes", Volumes::transfer);
    System.exit(passed ? 0 : 1);
  }

  /** A failure to connect ends the run, since the driver would retry for each case. */
  private static boolean passes(String name, Case test) throws SQLException {
    Connection connection = DriverManager.getConnection(System.getenv("SUITE_SETTINGS"));
    try (connection) {
      test.run(connection);
      return true;
    } catch (Exception | AssertionError failure) {
      System.out.println("FAILED " + name + ": " + failure);
      return false;
    }
  }

  static void expect(Object got, Object want) {
    if (!Objects.deepEquals(got, want)) {
      throw new AssertionError("got " + got + ", want " + want);
    }
  }

  private static void run(Connection connection, Step step) throws Exception {
    if (step.omit()) {
      return;
    }
    if (step.cancel() != null) {
      cancel(connection, step.cancel());
    } else if (step.large() != null) {
      large(connection, step);
    } else if (step.metadata() != null) {
      metadata(connection.getMetaData(), step);
    } else if (step.error() != null) {
      error(connection, step);
    } else {
      sql(connection, step);
    }
  }

  private static void sql(Connection connection, Step step) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(step.sql())) {
      int index = 1;
      for (Step.Parameter parameter : Objects.requireNonNullElse(step.positional(), List.<Step.Parameter>of())) {
        Values.bind(statement, index++, parameter);
      }
      if (step.changed() != null) {
        expect((long) statement.executeUpdate(), step.changed());
      } else if (statement.execute()) {
        compare(statement.getResultSet(), step);
      } else if (step.rows() != null || step.types() != null) {
        throw new AssertionError("no result set");
      }
    }
  }

  private static void compare(ResultSet results, Step step) throws SQLException {
    ResultSetMetaData described = results.getMetaData();
    List<String> columns = new ArrayList<>();
    List<String> types = new ArrayList<>();
    for (int i = 1; i <= described.getColumnCount(); i++) {
      columns.add(described.getColumnLabel(i));
      types.add(described.getColumnTypeName(i).split("[(<]")[0]);
    }
    List<List<String>> rows = Values.rows(results, columns);
    expect(columns, Objects.requireNonNullElse(step.columns(), columns));
    expect(types, Objects.requireNonNullElse(step.types(), types));
    expect(rows, Objects.requireNonNullElse(step.rows(), rows));
  }

  private static void error(Connection connection, Step step) {
    try {
      sql(connection, step);
    } catch (SQLException failure) {
      if (!failure.getMessage().contains(step.error())) {
        throw new AssertionError("got " + failure + ", want " + step.error());
      }
      return;
    }
    throw new AssertionError("no error, want " + step.error());
  }

  private static void cancel(Connection connection, String sql) throws Exception {
    try (Statement statement = connection.createStatement()) {
      FutureTask<Boolean> running = new FutureTask<>(() -> statement.execute(sql));
      new Thread(running).start();
      History.awaitStatus(sql, "RUNNING");
      // The driver can cancel only once the server's first reply has named the statement.
      while (!running.isDone()) {
        statement.cancel();
        Thread.sleep(100);
      }
      History.awaitStatus(sql, "CANCELED");
      try {
        running.get();
      } catch (ExecutionException failure) {
        expect(failure.getCause() instanceof SQLException, true);
        return;
      }
      throw new AssertionError("a cancelled statement succeeded");
    }
  }

  private static void large(Connection connection, Step step) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(step.large())) {
      long count = 0;
      for (; results.next(); count++) {
        expect(results.getLong(1), count);
        expect(results.getString(2), "row " + count);
      }
      expect(count, step.count());
    }
  }

  private static void metadata(DatabaseMetaData database, Step step) throws SQLException {
    try (ResultSet results = switch (step.metadata()) {
      case "catalogs" -> database.getCatalogs();
      case "schemas" -> database.getSchemas("main", SCHEMA);
      case "tables" -> database.getTables("main", SCHEMA, step.table(), null);
      case "columns" -> database.getColumns("main", SCHEMA, step.table(), "%");
      default -> throw new IllegalArgumentException("no metadata is called " + step.metadata());
    }) {
      List<List<String>> rows = Values.rows(results, step.fields());
      if (step.includes() != null) {
        expect(rows.contains(step.includes()), true);
      } else {
        expect(rows, step.rows());
      }
    }
  }
}
