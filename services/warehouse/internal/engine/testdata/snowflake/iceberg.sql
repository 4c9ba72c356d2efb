-- External volumes.
CREATE EXTERNAL VOLUME vol STORAGE_LOCATIONS = ((NAME = 'first' STORAGE_PROVIDER = 'S3' STORAGE_BASE_URL = 's3://bucket/iceberg/' STORAGE_AWS_ROLE_ARN = 'arn:aws:iam::1:role/r' ENCRYPTION = (TYPE = 'NONE'))) COMMENT = 'tables';
--> status STRING
--> "External volume VOL successfully created."
CREATE EXTERNAL VOLUME fixed ALLOW_WRITES = FALSE STORAGE_LOCATIONS = ((NAME = 'a' STORAGE_PROVIDER = 'S3COMPAT' STORAGE_BASE_URL = 's3compat://other' CREDENTIALS = (AWS_KEY_ID = 'k' AWS_SECRET_KEY = 's')));
--> status STRING
--> "External volume FIXED successfully created."
CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'a' STORAGE_PROVIDER = 'GCS' STORAGE_BASE_URL = 'gcs://b'));
--> ERROR NOT_IMPLEMENTED at 1:58
CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'a' STORAGE_PROVIDER = 'S3'));
--> ERROR 002029 at 1:47
CREATE EXTERNAL VOLUME v;
--> ERROR 002029 at 1:0
SHOW EXTERNAL VOLUMES;
--> name STRING | allow_writes STRING | comment STRING
--> "FIXED" | "false" | NULL
--> "VOL" | "true" | "tables"
DESCRIBE EXTERNAL VOLUME fixed;
--> parent_property STRING | property STRING | property_type STRING | property_value STRING | property_default STRING
--> "" | "ALLOW_WRITES" | "Boolean" | "false" | "true"
--> "STORAGE_LOCATIONS" | "STORAGE_LOCATION_1" | "String" | "{\"NAME\":\"a\",\"STORAGE_BASE_URL\":\"s3compat://other\",\"STORAGE_PROVIDER\":\"S3COMPAT\"}" | ""
--> "STORAGE_LOCATIONS" | "ACTIVE" | "String" | "a" | ""

-- The types are Iceberg's.
CREATE ICEBERG TABLE t (i INT, l LONG, f FLOAT, d DOUBLE, n NUMBER(10,2), s STRING, ts TIMESTAMP_NTZ, day DATE) PARTITION BY (day) CATALOG = 'SNOWFLAKE' EXTERNAL_VOLUME = 'vol' BASE_LOCATION = 'sales/t';
--> status STRING
--> "Table T successfully created."
INSERT INTO t VALUES (1, 5000000000, 1.5, 2.5, 3.25, 'a', '2024-01-02 03:04:05.123456', '2024-01-02');
--> BIGINT
--> 1
INSERT INTO t (i) VALUES (5000000000);
--> ERROR 100046
SELECT * FROM t;
--> I INT | L BIGINT | F FLOAT | D DOUBLE | N DECIMAL(10,2) | S STRING | TS TIMESTAMP_NTZ | DAY DATE
--> 1 | 5000000000 | 1.5 | 2.5 | 3.25 | "a" | 2024-01-02 03:04:05.123456 | 2024-01-02
CREATE TABLE plain (a INT, v VARCHAR(3));
--> status STRING
--> "Table PLAIN successfully created."
CREATE ICEBERG TABLE own COMMENT = 'copied' AS SELECT i, s, 'abc' AS c, ts FROM t;
--> status STRING
--> "Table OWN successfully created."
SELECT GET_DDL('TABLE', 'own');
--> STRING
--> "create or replace ICEBERG TABLE OWN (\n\tI NUMBER(10,0),\n\tS STRING,\n\tC STRING,\n\tTS TIMESTAMP_NTZ(6)\n)\n EXTERNAL_VOLUME = 'SNOWFLAKE_MANAGED'\n CATALOG = 'SNOWFLAKE'\n COMMENT='copied'\n;"
SHOW ICEBERG TABLES ->> SELECT "name", "external_volume_name", "catalog_name", "iceberg_table_type", LEFT("base_location", 8) AS base FROM $1;
--> name STRING | external_volume_name STRING | catalog_name STRING | iceberg_table_type STRING | BASE STRING
--> "OWN" | "SNOWFLAKE_MANAGED" | "SNOWFLAKE" | "MANAGED" | ""
--> "T" | "VOL" | "SNOWFLAKE" | "MANAGED" | "sales/t."
SELECT table_name, is_iceberg FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA() ORDER BY 1;
--> TABLE_NAME STRING | IS_ICEBERG STRING
--> "OWN" | "YES"
--> "PLAIN" | "NO"
--> "T" | "YES"
DESCRIBE ICEBERG TABLE own ->> SELECT "name", "type" FROM $1;
--> name STRING | type STRING
--> "I" | "NUMBER(10,0)"
--> "S" | "VARCHAR(16777216)"
--> "C" | "VARCHAR(16777216)"
--> "TS" | "TIMESTAMP_NTZ(6)"
DESCRIBE ICEBERG TABLE plain;
--> ERROR 002203
CREATE ICEBERG TABLE alike LIKE plain;
--> status STRING
--> "Table ALIKE successfully created."
CREATE ICEBERG TABLE cloned CLONE t EXTERNAL_VOLUME = vol;
--> status STRING
--> "Table CLONED successfully created."
SELECT COUNT(*) FROM cloned;
--> DECIMAL(18,0)
--> 1
CREATE TABLE wrong CLONE t;
--> ERROR 091367

-- Changes.
ALTER TABLE t ADD COLUMN x INT;
--> ERROR 091367
ALTER ICEBERG TABLE plain ADD COLUMN x INT;
--> ERROR 002203
ALTER ICEBERG TABLE t ADD COLUMN x INT;
--> status STRING
--> "Statement executed successfully."
ALTER ICEBERG TABLE t ALTER COLUMN i SET DATA TYPE LONG;
--> status STRING
--> "Statement executed successfully."
ALTER ICEBERG TABLE t ALTER COLUMN l SET DATA TYPE INT;
--> ERROR 040050 at 1:35
ALTER ICEBERG TABLE t RENAME COLUMN s TO label;
--> status STRING
--> "Statement executed successfully."
ALTER ICEBERG TABLE t DROP COLUMN d;
--> status STRING
--> "Statement executed successfully."
ALTER ICEBERG TABLE t SET EXTERNAL_VOLUME = 'fixed';
--> ERROR 001420 at 1:26
ALTER ICEBERG TABLE t REFRESH;
--> ERROR NOT_IMPLEMENTED at 1:22
INSERT INTO t (i, x) VALUES (5000000000, 1);
--> BIGINT
--> 1
ALTER ICEBERG TABLE t RENAME TO renamed;
--> status STRING
--> "Statement executed successfully."
SELECT i, label, x FROM renamed ORDER BY i;
--> I BIGINT | LABEL STRING | X INT
--> 1 | "a" | NULL
--> 5000000000 | NULL | 1
CREATE OR REPLACE ICEBERG TABLE renamed (a INT) EXTERNAL_VOLUME = 'vol' BASE_LOCATION = 'sales/t';
--> status STRING
--> "Table RENAMED successfully created."
SELECT COUNT(*) FROM renamed;
--> DECIMAL(18,0)
--> 0

-- Refusals.
CREATE ICEBERG TABLE u (a VARIANT);
--> ERROR 091386 at 1:24
CREATE ICEBERG TABLE u (a TIMESTAMP_TZ);
--> ERROR 091386 at 1:24
CREATE ICEBERG TABLE u (a TIMESTAMP_NTZ(9));
--> ERROR 091386 at 1:24
CREATE ICEBERG TABLE u (a TIME);
--> ERROR NOT_IMPLEMENTED at 1:24
CREATE ICEBERG TABLE u (a VARCHAR(10));
--> ERROR 091386 at 1:24
CREATE ICEBERG TABLE u (a INT DEFAULT 1);
--> ERROR NOT_IMPLEMENTED
CREATE ICEBERG TABLE u (a INT AUTOINCREMENT);
--> ERROR NOT_IMPLEMENTED
CREATE ICEBERG TABLE u (a INT, b INT) PARTITION BY (BUCKET(4, a));
--> ERROR NOT_IMPLEMENTED at 1:52
CREATE ICEBERG TABLE u (a INT) CATALOG = 'glue';
--> ERROR NOT_IMPLEMENTED at 1:31
CREATE ICEBERG TABLE u CATALOG = 'glue' CATALOG_TABLE_NAME = 'u';
--> ERROR NOT_IMPLEMENTED at 1:0
CREATE ICEBERG TABLE u (a INT) EXTERNAL_VOLUME = 'absent';
--> ERROR 002003
CREATE ICEBERG TABLE u (a INT) EXTERNAL_VOLUME = 'fixed';
--> ERROR 002043
CREATE ICEBERG TABLE u (a INT) EXTERNAL_VOLUME = 'vol' BASE_LOCATION = '../up';
--> ERROR INVALID_PARAMETER_VALUE
CREATE ICEBERG TABLE u (a INT) BASE_LOCATION = 'u';
--> ERROR 001420 at 1:0
CREATE TABLE u (a INT) EXTERNAL_VOLUME = 'vol';
--> ERROR 001420 at 1:23

-- A schema gives its volume to its tables, and a volume in use stays.
CREATE SCHEMA placed EXTERNAL_VOLUME = vol CATALOG = 'SNOWFLAKE';
--> status STRING
--> "Schema PLACED successfully created."
CREATE ICEBERG TABLE inner_table (a INT);
--> status STRING
--> "Table INNER_TABLE successfully created."
SHOW ICEBERG TABLES ->> SELECT "name", "external_volume_name" FROM $1;
--> name STRING | external_volume_name STRING
--> "INNER_TABLE" | "VOL"
DROP ICEBERG TABLE inner_table;
--> status STRING
--> "INNER_TABLE successfully dropped."
UNDROP ICEBERG TABLE inner_table;
--> status STRING
--> "Table INNER_TABLE successfully restored."
DROP ICEBERG TABLE IF EXISTS absent;
--> status STRING
--> "Drop statement executed successfully (ABSENT already dropped)."
DROP EXTERNAL VOLUME vol;
--> ERROR 002043
DROP EXTERNAL VOLUME fixed;
--> status STRING
--> "FIXED successfully dropped."
