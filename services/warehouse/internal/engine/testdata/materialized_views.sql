CREATE TABLE sales (id INT, region STRING, amount DECIMAL(8,2));
INSERT INTO sales VALUES (1, 'north', 10), (2, 'south', 20), (3, 'north', NULL);
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 3 | 3
CREATE MATERIALIZED VIEW totals COMMENT 'by region' TBLPROPERTIES ('team' = 'a') AS SELECT region, sum(amount) AS total FROM sales GROUP BY region;
INSERT INTO sales VALUES (4, 'east', 5);
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 1 | 1
-- It changes only when it is refreshed.
SELECT * FROM totals;
--> region STRING | total DECIMAL(18,2)
--> "north" | 10.00
--> "south" | 20.00
REFRESH MATERIALIZED VIEW totals;
SELECT * FROM totals;
--> region STRING | total DECIMAL(18,2)
--> "east" | 5.00
--> "north" | 10.00
--> "south" | 20.00
DELETE FROM sales WHERE region = 'east';
--> num_affected_rows BIGINT
--> 1
REFRESH MATERIALIZED VIEW totals FULL;
SELECT * FROM totals;
--> region STRING | total DECIMAL(18,2)
--> "north" | 10.00
--> "south" | 20.00
SHOW TBLPROPERTIES totals;
--> key STRING | value STRING
--> "delta.minReaderVersion" | "1"
--> "delta.minWriterVersion" | "2"
--> "team" | "a"
SHOW VIEWS;
--> namespace STRING | viewName STRING | isTemporary BOOLEAN | isMaterialized BOOLEAN
--> "default" | "totals" | false | true
SELECT table_name, table_type, is_insertable_into FROM information_schema.tables WHERE table_schema = 'default';
--> table_name STRING | table_type STRING | is_insertable_into STRING
--> "sales" | "MANAGED" | "YES"
--> "totals" | "MATERIALIZED_VIEW" | "NO"
SELECT table_name, view_definition, is_materialized FROM information_schema.views;
--> table_name STRING | view_definition STRING | is_materialized STRING
--> "totals" | "SELECT region, sum(amount) AS total FROM sales GROUP BY region" | "YES"
CREATE MATERIALIZED VIEW totals AS SELECT 1 AS a;
--> ERROR TABLE_OR_VIEW_ALREADY_EXISTS
CREATE MATERIALIZED VIEW IF NOT EXISTS totals AS SELECT 1 AS a;
CREATE OR REPLACE MATERIALIZED VIEW sales AS SELECT 1 AS a;
--> ERROR MATERIALIZED_VIEW_OPERATION_NOT_ALLOWED.NON_MATERIALIZED_VIEW
CREATE OR REPLACE MATERIALIZED VIEW totals AS SELECT * FROM totals;
--> ERROR RECURSIVE_VIEW
CREATE MATERIALIZED VIEW unnamed AS SELECT 1 + id FROM sales;
--> ERROR CREATE_PERMANENT_VIEW_WITHOUT_ALIAS
REFRESH MATERIALIZED VIEW sales;
--> ERROR MATERIALIZED_VIEW_OPERATION_NOT_ALLOWED.NON_MATERIALIZED_VIEW
REFRESH STREAMING TABLE totals;
--> ERROR STREAMING_TABLE_OPERATION_NOT_ALLOWED.NON_STREAMING_TABLE
REFRESH MATERIALIZED VIEW missing;
--> ERROR TABLE_OR_VIEW_NOT_FOUND at 1:26

-- Only a refresh writes it.
INSERT INTO totals VALUES ('west', 1);
--> ERROR EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE at 1:12
UPDATE totals SET total = 0;
--> ERROR EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE at 1:7
DELETE FROM totals;
--> ERROR EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE at 1:12
MERGE INTO totals t USING sales s ON t.region = s.region WHEN MATCHED THEN DELETE;
--> ERROR EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE at 1:11
TRUNCATE TABLE totals;
--> ERROR EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE at 1:15
OPTIMIZE totals;
--> ERROR EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE at 1:9
RESTORE totals TO VERSION AS OF 0;
--> ERROR DELTA_ONLY_OPERATION at 1:8
CREATE OR REPLACE TABLE totals AS SELECT 1 AS a;
--> ERROR EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE
CREATE OR REPLACE VIEW totals AS SELECT 1 AS a;
--> ERROR EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE
CREATE TABLE copied CLONE totals;
--> ERROR EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE
SELECT * FROM totals VERSION AS OF 0;
--> ERROR UNSUPPORTED_FEATURE.TIME_TRAVEL at 1:14
ALTER TABLE totals ADD COLUMN x INT;
--> ERROR MATERIALIZED_VIEW_OPERATION_NOT_ALLOWED.INVALID_ALTER
ALTER MATERIALIZED VIEW totals RENAME TO other;
--> ERROR MATERIALIZED_VIEW_OPERATION_NOT_ALLOWED.INVALID_ALTER
ALTER MATERIALIZED VIEW sales DROP SCHEDULE;
--> ERROR MATERIALIZED_VIEW_OPERATION_NOT_ALLOWED.NON_MATERIALIZED_VIEW
ALTER TABLE sales SET TBLPROPERTIES ('tarn.derived' = '{}');
--> ERROR UNSUPPORTED_FEATURE.SET_TABLE_PROPERTY
DROP TABLE totals;
--> ERROR WRONG_COMMAND_FOR_OBJECT_TYPE
DROP MATERIALIZED VIEW sales;
--> ERROR WRONG_COMMAND_FOR_OBJECT_TYPE

-- Comments and tags outlast a refresh.
ALTER MATERIALIZED VIEW totals ALTER COLUMN total COMMENT 'in euros';
ALTER MATERIALIZED VIEW totals SET TAGS ('tier' = 'gold');
REFRESH MATERIALIZED VIEW totals;
DESCRIBE totals;
--> col_name STRING | data_type STRING | comment STRING
--> "region" | "string" | NULL
--> "total" | "decimal(18,2)" | "in euros"
SELECT table_name, tag_name FROM information_schema.table_tags;
--> table_name STRING | tag_name STRING
--> "totals" | "tier"

-- Schedules.
ALTER MATERIALIZED VIEW totals DROP SCHEDULE;
--> ERROR SCHEDULE_NOT_FOUND
ALTER MATERIALIZED VIEW totals ADD SCHEDULE EVERY 73 HOURS;
--> ERROR INVALID_PARAMETER_VALUE at 1:44
ALTER MATERIALIZED VIEW totals ADD SCHEDULE CRON '* * *';
--> ERROR INVALID_PARAMETER_VALUE at 1:44
ALTER MATERIALIZED VIEW totals ADD SCHEDULE CRON '0 0 * * * ?' AT TIME ZONE 'Nowhere';
--> ERROR INVALID_PARAMETER_VALUE at 1:44
ALTER MATERIALIZED VIEW totals ADD TRIGGER ON UPDATE AT MOST EVERY INTERVAL 5 SECONDS;
--> ERROR INVALID_PARAMETER_VALUE at 1:43
ALTER MATERIALIZED VIEW totals ADD SCHEDULE EVERY 1 DAY;
ALTER MATERIALIZED VIEW totals ADD SCHEDULE EVERY 2 DAYS;
--> ERROR SCHEDULE_ALREADY_EXISTS
ALTER MATERIALIZED VIEW totals ALTER TRIGGER ON UPDATE AT MOST EVERY INTERVAL 15 MINUTES;
SHOW CREATE TABLE totals;
--> createtab_stmt STRING
--> "CREATE MATERIALIZED VIEW main.default.totals\nCOMMENT 'by region'\nTBLPROPERTIES (\n  'delta.minReaderVersion' = '1',\n  'delta.minWriterVersion' = '2',\n  'team' = 'a')\nTRIGGER ON UPDATE AT MOST EVERY INTERVAL 900 SECONDS\nAS SELECT region, sum(amount) AS total FROM sales GROUP BY region\n"

-- A list of columns goes by position. An expectation that is NULL is not met.
CREATE OR REPLACE MATERIALIZED VIEW checked (
  sale BIGINT PRIMARY KEY, place COMMENT 'where', paid DECIMAL(10,2) NOT NULL,
  CONSTRAINT has_amount EXPECT (paid > 0) ON VIOLATION DROP ROW,
  CONSTRAINT small EXPECT (sale < 100) ON VIOLATION FAIL UPDATE,
  CONSTRAINT northern EXPECT (place = 'north'))
PARTITIONED BY (place) SCHEDULE CRON '0 0 3 * * ?' AS SELECT * FROM sales;
SELECT * FROM checked;
--> sale BIGINT | place STRING | paid DECIMAL(10,2)
--> 1 | "north" | 10.00
--> 2 | "south" | 20.00
SELECT operationMetrics['expectation.has_amount.failedRecords'], operationMetrics['expectation.northern.failedRecords'] FROM (DESCRIBE HISTORY checked);
--> STRING | STRING
--> "1" | "1"
SHOW CREATE TABLE checked;
--> createtab_stmt STRING
--> "CREATE MATERIALIZED VIEW main.default.checked (\n  sale BIGINT NOT NULL,\n  place STRING COMMENT 'where',\n  paid DECIMAL(10,2) NOT NULL,\n  CONSTRAINT `checked_pk` PRIMARY KEY (`sale`),\n  CONSTRAINT `has_amount` EXPECT (paid > 0) ON VIOLATION DROP ROW,\n  CONSTRAINT `small` EXPECT (sale < 100) ON VIOLATION FAIL UPDATE,\n  CONSTRAINT `northern` EXPECT (place = 'north'))\nPARTITIONED BY (place)\nTBLPROPERTIES (\n  'delta.minReaderVersion' = '1',\n  'delta.minWriterVersion' = '2')\nSCHEDULE CRON '0 0 3 * * ?' AT TIME ZONE 'Etc/UTC'\nAS SELECT * FROM sales\n"
INSERT INTO sales VALUES (100, 'north', 1);
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 1 | 1
REFRESH MATERIALIZED VIEW checked;
--> ERROR EXPECTATION_VIOLATION.VERBOSITY_NONE
SELECT count(*) FROM checked;
--> BIGINT
--> 2
CREATE MATERIALIZED VIEW bad (a, b) AS SELECT 1;
--> ERROR DELTA_CREATE_TABLE_SCHEME_MISMATCH
CREATE MATERIALIZED VIEW bad (a INT NOT NULL) AS SELECT CAST(NULL AS INT);
--> ERROR DELTA_NOT_NULL_CONSTRAINT_VIOLATED
CREATE MATERIALIZED VIEW bad (CONSTRAINT c EXPECT (a)) AS SELECT 1 AS a;
--> ERROR DELTA_NON_BOOLEAN_CHECK_CONSTRAINT
CREATE MATERIALIZED VIEW bad (CONSTRAINT c EXPECT (b > 0)) AS SELECT 1 AS a;
--> ERROR UNRESOLVED_COLUMN.WITH_SUGGESTION
SHOW TABLES LIKE 'bad';
--> database STRING | tableName STRING | isTemporary BOOLEAN

-- The query is read in the schema and the time zone where it was written, and * follows its table.
SET TIME ZONE 'Asia/Tokyo';
--> key STRING | value STRING
--> "spark.sql.session.timeZone" | "Asia/Tokyo"
CREATE MATERIALIZED VIEW wide CLUSTER BY (id) AS SELECT *, hour(timestamp_seconds(0)) AS h FROM sales WHERE id = 1;
SET TIME ZONE 'UTC';
--> key STRING | value STRING
--> "spark.sql.session.timeZone" | "UTC"
ALTER TABLE sales ADD COLUMN note STRING;
CREATE SCHEMA elsewhere;
USE elsewhere;
CREATE TEMPORARY VIEW sales AS SELECT 1 AS id;
REFRESH MATERIALIZED VIEW default.wide;
SELECT * FROM default.wide;
--> id INT | region STRING | amount DECIMAL(8,2) | note STRING | h INT
--> 1 | "north" | 10.00 | NULL | 9
CREATE MATERIALIZED VIEW over_temporary AS SELECT * FROM sales;
--> ERROR INVALID_TEMP_OBJ_REFERENCE
DROP MATERIALIZED VIEW default.wide;
DROP MATERIALIZED VIEW IF EXISTS default.wide;
SELECT * FROM default.wide;
--> ERROR TABLE_OR_VIEW_NOT_FOUND at 1:14
