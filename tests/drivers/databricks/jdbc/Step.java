import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.List;

/** A step of suite.json. A field that the step lacks is null. */
record Step(
    boolean omit,
    String sql,
    List<Parameter> positional,
    List<String> columns,
    List<String> types,
    List<List<String>> rows,
    Long changed,
    String error,
    String cancel,
    String large,
    long count,
    String metadata,
    String table,
    List<String> fields,
    List<String> includes) {

  record Parameter(String type, String value) {}

  /** Reads a step, with the exceptions for one mode of the driver in place. */
  static Step of(JsonObject written, String driver) {
    JsonObject merged = written.deepCopy();
    if (written.has("except")) {
      for (JsonElement element : written.getAsJsonArray("except")) {
        JsonObject exception = element.getAsJsonObject();
        List<JsonElement> drivers = exception.getAsJsonArray("drivers").asList();
        if (drivers.contains(new JsonPrimitive("jdbc")) || drivers.contains(new JsonPrimitive(driver))) {
          exception.asMap().forEach(merged::add);
        }
      }
    }
    return new Gson().fromJson(merged, Step.class);
  }
}
