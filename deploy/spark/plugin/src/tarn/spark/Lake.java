package tarn.spark;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Finds the file that a location means, by the rules of the Go package internal/lake. */
final class Lake {
  private static final String DBFS = "tarn-system/dbfs";
  private static final String WORKSPACE = "tarn-system/workspace";
  private static final String PRIVATE = ".tarn";
  private static final String MAPPED = PRIVATE + "/mapped";
  private static final org.apache.hadoop.fs.Path ROOT = new org.apache.hadoop.fs.Path("/");

  private Lake() {}

  /** The folder of the managed table with this id, relative to the lake. */
  static String managedTable(String id) {
    return "tarn-system/tables/" + id;
  }

  /** The file: path of something that is given relative to the lake. */
  static org.apache.hadoop.fs.Path hadoopPath(String relative) {
    return hadoopPath(unlessMapped(Settings.lake().resolve(relative)));
  }

  static org.apache.hadoop.fs.Path hadoopPath(Path file) {
    return new org.apache.hadoop.fs.Path("file", null, file.toString());
  }

  /** Whether a location that a user wrote means this folder, given relative to the lake. */
  static boolean isSame(String location, String folder) {
    URI uri = new org.apache.hadoop.fs.Path(location).makeQualified(URI.create("dbfs:/"), ROOT).toUri();
    try {
      return resolve(uri).equals(Settings.lake().resolve(folder));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** The local file of an absolute location that has a scheme. */
  static Path resolve(URI location) throws IOException {
    Path path = Path.of("/", location.getPath());
    for (Path name : path) {
      if (name.toString().equals("..")) {
        throw new IOException("The location " + location + " must not contain '..'.");
      }
    }
    return switch (location.getScheme().toLowerCase(Locale.ROOT)) {
      case "file" -> path;
      case "dbfs" -> inDbfs(location, path);
      case "s3", "s3a", "s3n" -> inBucket(location, path);
      default -> throw new NotImplemented("locations with the scheme " + location.getScheme());
    };
  }

  /** Paths without a scheme come here too, since DBFS is the default file system. */
  private static Path inDbfs(URI location, Path path) throws IOException {
    Path lake = Settings.lake();
    if (location.getAuthority() != null) {
      throw new IOException("The location " + location + " has a host. Write dbfs:/PATH, with one slash.");
    }
    if (path.startsWith(lake)) {
      return unlessReserved(path);
    }
    if (path.startsWith("/Volumes")) {
      return inVolume(path);
    }
    if (path.startsWith("/Workspace")) {
      return lake.resolve(WORKSPACE).resolve(after(path, 1));
    }
    return lake.resolve(DBFS).resolve(after(path, 0));
  }

  private static Path inBucket(URI location, Path key) throws IOException {
    String bucket = Objects.requireNonNullElse(location.getAuthority(), "");
    if (bucket.isEmpty() || bucket.startsWith(".") || bucket.contains("/")) {
      throw new IOException("The location " + location + " names no bucket.");
    }
    Path cache = Settings.lake().resolve(MAPPED).resolve(bucket);
    if (Files.isDirectory(cache)) {
      unlessMapped(cache);
    }
    return Settings.lake().resolve(bucket).resolve(after(key, 0));
  }

  private static Path inVolume(Path path) throws IOException {
    if (path.getNameCount() < 4) {
      throw new FileNotFoundException(
          "The path " + path + " names no volume: it must start with /Volumes/CATALOG/SCHEMA/VOLUME.");
    }
    Map<String, String> name =
        Map.of(
            "catalog", path.getName(1).toString(),
            "schema", path.getName(2).toString(),
            "name", path.getName(3).toString());
    try {
      String folder = Gateway.get(Gateway.OWN + "/volume", name).path("location").asText();
      return unlessMapped(Settings.lake().resolve(folder)).resolve(after(path, 4));
    } catch (Gateway.Refusal refusal) {
      throw refusal.isMissing()
          ? new FileNotFoundException(path + ": " + refusal.getMessage())
          : new IOException(refusal.getMessage(), refusal);
    }
  }

  /** Spark would read the cache of a mapped bucket unchecked, and write only there. */
  private static Path unlessMapped(Path path) {
    Path mapped = Settings.lake().resolve(MAPPED);
    if (path.startsWith(mapped)) {
      throw new NotImplemented("the mapped bucket " + mapped.relativize(path).getName(0) + " in Spark");
    }
    return path;
  }

  private static Path unlessReserved(Path path) throws IOException {
    if (Settings.lake().relativize(path).getName(0).toString().equalsIgnoreCase(PRIVATE)) {
      throw new IOException("[PERMISSION_DENIED] The lake's folder " + PRIVATE + " is reserved.");
    }
    return path;
  }

  /** What follows the first names of a path. */
  private static Path after(Path path, int names) {
    return path.getNameCount() > names ? path.subpath(names, path.getNameCount()) : Path.of("");
  }
}
