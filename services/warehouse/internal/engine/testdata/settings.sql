SET;
--> key STRING | value STRING
--> "ansi_mode" | "true"
--> "enable_photon" | "true"
--> "legacy_time_parser_policy" | "CORRECTED"
--> "max_file_partition_bytes" | "128m"
--> "read_only_external_metastore" | "false"
--> "statement_timeout" | "172800"
--> "timezone" | "UTC"
--> "use_cached_result" | "true"
SET ansi_mode = FALSE;
--> key STRING | value STRING
--> "ansi_mode" | "FALSE"
SET spark.sql.ansi.enabled;
--> key STRING | value STRING
--> "spark.sql.ansi.enabled" | "FALSE"
SELECT CAST('x' AS INT) AS n;
--> n INT
--> NULL
SET ANSI_MODE = maybe;
--> ERROR INVALID_CONF_VALUE.TYPE_MISMATCH
RESET ansi_mode;
SELECT CAST('x' AS INT) AS n;
--> ERROR CAST_INVALID_INPUT
SET timezone = Europe/Paris;
--> key STRING | value STRING
--> "timezone" | "Europe/Paris"
SET `timezone` = `+01:00`;
--> key STRING | value STRING
--> "timezone" | "+01:00"
SET TIMEZONE = 'Asia/Tokyo';
--> key STRING | value STRING
--> "TIMEZONE" | "Asia/Tokyo"
SET TIME ZONE 'Mars/Base';
--> ERROR INVALID_CONF_VALUE.TIME_ZONE
SET TIME ZONE INTERVAL 19 HOURS;
--> ERROR INVALID_INTERVAL_FORMAT.TIMEZONE_INTERVAL_OUT_OF_RANGE at 1:14
SELECT current_timezone() AS zone;
--> zone STRING
--> "Asia/Tokyo"

-- What a table holds does not depend on the zone.
CREATE TABLE visits (at TIMESTAMP, part TIMESTAMP) PARTITIONED BY (part);
INSERT INTO visits VALUES ('2024-01-01 09:00:00', DATE'2024-01-02');
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 1 | 1
SELECT * FROM visits WHERE at = '2024-01-01 09:00:00' AND part = DATE'2024-01-02';
--> at TIMESTAMP | part TIMESTAMP
--> 2024-01-01 00:00:00 | 2024-01-01 15:00:00
SELECT count(*) OVER (ORDER BY at RANGE INTERVAL 1 HOUR PRECEDING) AS n FROM visits;
--> n BIGINT
--> 1
SELECT count(*) OVER (ORDER BY at RANGE INTERVAL 1 DAY PRECEDING) AS n FROM visits;
--> ERROR NOT_IMPLEMENTED
SET ansi_mode = false;
--> key STRING | value STRING
--> "ansi_mode" | "false"
CREATE VIEW in_tokyo AS SELECT hour(at) AS h, current_timezone() AS zone, CAST('x' AS INT) AS n, at FROM visits;
CREATE TEMPORARY VIEW also_in_tokyo AS SELECT string(at) AS s FROM visits WHERE date(at) = '2024-01-01';
RESET ansi_mode;
SET TIME ZONE 'America/Lima';
--> key STRING | value STRING
--> "spark.sql.session.timeZone" | "America/Lima"
SELECT h, zone, n, hour(at) AS here, s FROM in_tokyo, also_in_tokyo;
--> h INT | zone STRING | n INT | here INT | s STRING
--> 9 | "America/Lima" | NULL | 19 | "2024-01-01 09:00:00"
ALTER VIEW in_tokyo AS SELECT hour(at) AS h, CAST(string(at) AS INT) AS n FROM visits;
SET TIME ZONE LOCAL;
--> key STRING | value STRING
--> "spark.sql.session.timeZone" | "UTC"
SELECT h FROM in_tokyo;
--> h INT
--> 19
SELECT n FROM in_tokyo;
--> ERROR CAST_INVALID_INPUT
SELECT string(at) AS at, string(part) AS part FROM visits;
--> at STRING | part STRING
--> "2024-01-01 00:00:00" | "2024-01-01 15:00:00"

SET use_cached_result = false;
--> key STRING | value STRING
--> "use_cached_result" | "false"
SET max_file_partition_bytes = 64m;
--> key STRING | value STRING
--> "max_file_partition_bytes" | "64m"
SET legacy_time_parser_policy = LEGACY;
--> ERROR NOT_IMPLEMENTED
SET spark.sql.shuffle.partitions = 4;
--> ERROR CONFIG_NOT_AVAILABLE
SET ansi_mode true;
--> ERROR INVALID_SET_SYNTAX at 1:0
RESET a b;
--> ERROR INVALID_RESET_COMMAND_FORMAT at 1:0
SET statement_timeout = -1;
--> ERROR INVALID_CONF_VALUE.TYPE_MISMATCH
SET statement_timeout = 1;
--> key STRING | value STRING
--> "statement_timeout" | "1"
SELECT sum(hash(id)) FROM range(1000000000000);
--> ERROR QUERY_EXECUTION_TIMEOUT_EXCEEDED
RESET;
SET statement_timeout;
--> key STRING | value STRING
--> "statement_timeout" | "172800"
