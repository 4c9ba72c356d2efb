import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** PUT, GET and REMOVE, which the driver carries out through presigned links. */
final class Volumes {
  private Volumes() {}

  static void transfer(Connection plain) throws Exception {
    Path folder = Files.createTempDirectory(Path.of(System.getProperty("user.home")), "volume");
    Path up = Files.write(folder.resolve("up"), new byte[] {0, -1, 10});
    Path down = folder.resolve("down");
    String remote = "'/Volumes/main/" + Suite.SCHEMA + "/files/a b/é.bin'";
    String settings = System.getenv("SUITE_SETTINGS") + ";VolumeOperationAllowedLocalPaths=" + folder;
    try (Connection connection = DriverManager.getConnection(settings);
        Statement statement = connection.createStatement();
        Statement other = plain.createStatement()) {
      other.execute("CREATE VOLUME files");
      statement.execute("PUT '" + up + "' INTO " + remote);
      statement.execute("GET " + remote + " TO '" + down + "'");
      Suite.expect(Files.readAllBytes(down), Files.readAllBytes(up));
      try {
        statement.execute("PUT '" + up + "' INTO " + remote);
        throw new AssertionError("a file was replaced without OVERWRITE");
      } catch (SQLException failure) {
        Suite.expect(failure.getMessage().contains("FILE_IN_STAGING_PATH_ALREADY_EXISTS"), true);
      }
      statement.execute("REMOVE " + remote);
      Suite.expect(other.executeQuery("LIST '/Volumes/main/" + Suite.SCHEMA + "/files/a b'").next(), false);
    }
  }
}
