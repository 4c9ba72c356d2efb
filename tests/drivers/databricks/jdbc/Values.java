import java.math.BigDecimal;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Turns the suite's text into JDBC's values, and back. */
final class Values {
  private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");

  private Values() {}

  static void bind(PreparedStatement statement, int index, Step.Parameter parameter) throws SQLException {
    String value = parameter.value();
    switch (parameter.type()) {
      case "VOID" -> statement.setObject(index, null);
      case "BOOLEAN" -> statement.setBoolean(index, Boolean.parseBoolean(value));
      case "TINYINT" -> statement.setByte(index, Byte.parseByte(value));
      case "SMALLINT" -> statement.setShort(index, Short.parseShort(value));
      case "INT" -> statement.setInt(index, Integer.parseInt(value));
      case "BIGINT" -> statement.setLong(index, Long.parseLong(value));
      case "FLOAT" -> statement.setFloat(index, Float.parseFloat(value));
      case "DOUBLE" -> statement.setDouble(index, Double.parseDouble(value));
      case "DECIMAL" -> statement.setBigDecimal(index, new BigDecimal(value));
      case "STRING" -> statement.setString(index, value);
      case "DATE" -> statement.setDate(index, Date.valueOf(value));
      case "TIMESTAMP" -> statement.setTimestamp(index, Timestamp.valueOf(value));
      default -> throw new IllegalArgumentException("no parameter has the type " + parameter.type());
    }
  }

  /** Reads the named columns of every row. */
  static List<List<String>> rows(ResultSet results, List<String> columns) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    while (results.next()) {
      List<String> row = new ArrayList<>();
      for (String column : columns) {
        row.add(text(results.getObject(column)));
      }
      rows.add(row);
    }
    return rows;
  }

  private static String text(Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (value instanceof Timestamp moment) {
      return MOMENT.format(moment.toLocalDateTime());
    }
    return value == null ? null : value.toString();
  }
}
