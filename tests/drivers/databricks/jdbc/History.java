import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;

/** The server's query history, which shows what became of a statement. */
final class History {
  /** Only keeps a broken build from hanging the tests. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private History() {}

  static void awaitStatus(String sql, String status) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!has(sql, status)) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("the statement never was " + status);
      }
      Thread.sleep(50);
    }
  }

  private static boolean has(String sql, String status) throws IOException {
    URI address = URI.create(System.getenv("TARN_URL") + "/api/2.0/sql/history/queries?filter_by.statuses=" + status);
    try (InputStream reply = address.toURL().openStream()) {
      JsonElement page = JsonParser.parseString(new String(reply.readAllBytes(), StandardCharsets.UTF_8));
      JsonArray queries = page.getAsJsonObject().getAsJsonArray("res");
      return queries != null
          && queries.asList().stream().anyMatch(q -> q.getAsJsonObject().get("query_text").getAsString().equals(sql));
    }
  }
}
