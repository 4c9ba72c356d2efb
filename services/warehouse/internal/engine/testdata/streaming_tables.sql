CREATE TABLE events (id INT, kind STRING);
CREATE TABLE kinds AS SELECT 'a' AS kind, 'first' AS label;
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
INSERT INTO events VALUES (1, 'a'), (2, 'b');
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 2 | 2
CREATE STREAMING TABLE labelled AS SELECT e.id, k.label FROM STREAM events e LEFT JOIN kinds k USING (kind);
-- A row is taken once, and joined to the static table as that is then.
UPDATE kinds SET label = 'second';
--> num_affected_rows BIGINT
--> 1
INSERT INTO events VALUES (3, 'a');
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 1 | 1
REFRESH STREAMING TABLE labelled;
REFRESH TABLE labelled;
SELECT * FROM labelled;
--> id INT | label STRING
--> 1 | "first"
--> 2 | NULL
--> 3 | "second"
REFRESH STREAMING TABLE labelled FULL;
SELECT * FROM labelled;
--> id INT | label STRING
--> 1 | "second"
--> 2 | NULL
--> 3 | "second"
SELECT table_type FROM information_schema.tables WHERE table_name = 'labelled';
--> table_type STRING
--> "STREAMING_TABLE"

-- A new query applies to new rows.
INSERT INTO events VALUES (4, 'b');
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 1 | 1
CREATE OR REFRESH STREAMING TABLE labelled COMMENT 'new' AS SELECT id, upper(kind) AS kind FROM STREAM(events);
SELECT * FROM labelled;
--> id INT | label STRING | kind STRING
--> 1 | "second" | NULL
--> 2 | NULL | NULL
--> 3 | "second" | NULL
--> 4 | NULL | "B"
SHOW CREATE TABLE labelled;
--> createtab_stmt STRING
--> "CREATE STREAMING TABLE main.default.labelled\nCOMMENT 'new'\nTBLPROPERTIES (\n  'delta.minReaderVersion' = '1',\n  'delta.minWriterVersion' = '2')\nAS SELECT id, upper(kind) AS kind FROM STREAM(events)\n"

-- A changed source stops the stream, unless such commits are skipped.
CREATE STREAMING TABLE counted AS SELECT kind, count(*) AS n FROM STREAM events GROUP BY kind;
INSERT INTO events VALUES (5, 'b');
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 1 | 1
REFRESH STREAMING TABLE counted;
SELECT * FROM counted;
--> kind STRING | n BIGINT
--> "a" | 2
--> "b" | 3
UPDATE events SET kind = 'z' WHERE id = 1;
--> num_affected_rows BIGINT
--> 1
INSERT INTO events VALUES (6, 'c');
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 1 | 1
REFRESH STREAMING TABLE labelled;
--> ERROR DELTA_SOURCE_TABLE_IGNORE_CHANGES
REFRESH STREAMING TABLE counted;
--> ERROR DELTA_SOURCE_TABLE_IGNORE_CHANGES
SELECT count(*) FROM labelled;
--> BIGINT
--> 4
CREATE OR REFRESH STREAMING TABLE labelled AS SELECT id, kind FROM STREAM events WITH (SKIPCHANGECOMMITS);
SELECT id, kind FROM labelled;
--> id INT | kind STRING
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | "B"
--> 5 | "b"
--> 6 | "c"
REFRESH STREAMING TABLE counted FULL;
SELECT * FROM counted;
--> kind STRING | n BIGINT
--> "a" | 1
--> "b" | 3
--> "c" | 1
--> "z" | 1
TRUNCATE TABLE events;
REFRESH STREAMING TABLE counted;
--> ERROR DELTA_SOURCE_IGNORE_DELETE
DROP TABLE events;
CREATE TABLE events AS SELECT 7 AS id, 'd' AS kind;
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
REFRESH STREAMING TABLE labelled;
--> ERROR DIFFERENT_DELTA_TABLE_READ_BY_STREAMING_SOURCE
REFRESH TABLE labelled FULL;
SELECT * FROM labelled;
--> id INT | kind STRING
--> 7 | "d"

-- A new type needs a full refresh, and the definition waits for it.
CREATE OR REFRESH STREAMING TABLE labelled AS SELECT string(id) AS id FROM STREAM events;
--> ERROR DELTA_FAILED_TO_MERGE_FIELDS
REFRESH STREAMING TABLE labelled FULL;
SELECT * FROM labelled;
--> id STRING
--> "7"

-- Declared columns go by name. Two streams have a position each, and one streaming table feeds another.
CREATE TABLE more AS SELECT 8 AS id;
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
CREATE STREAMING TABLE merged (origin STRING, id BIGINT, CONSTRAINT even EXPECT (id % 2 = 0) ON VIOLATION DROP ROW)
TBLPROPERTIES ('pipelines.reset.allowed' = 'false')
AS WITH e AS (SELECT id, 'events' AS origin FROM STREAM events) SELECT * FROM e UNION ALL SELECT id, 'more' FROM STREAM more;
CREATE STREAMING TABLE downstream AS SELECT id, _metadata.file_size > 0 AS has_file FROM STREAM merged;
INSERT INTO more VALUES (9), (10);
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 2 | 2
INSERT INTO events VALUES (12, 'e');
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 1 | 1
REFRESH STREAMING TABLE merged;
REFRESH STREAMING TABLE downstream;
SELECT * FROM merged;
--> origin STRING | id BIGINT
--> "events" | 12
--> "more" | 10
--> "more" | 8
SELECT * FROM downstream;
--> id BIGINT | has_file BOOLEAN
--> 10 | true
--> 12 | true
--> 8 | true
REFRESH STREAMING TABLE merged FULL;
--> ERROR STREAMING_TABLE_OPERATION_NOT_ALLOWED.UNSUPPORTED_OPERATION

-- Its rows may be changed, and its definition only by CREATE OR REFRESH.
DELETE FROM merged WHERE id = 8;
--> num_affected_rows BIGINT
--> 1
REFRESH STREAMING TABLE merged;
SELECT id FROM merged;
--> id BIGINT
--> 10
--> 12
MERGE WITH SCHEMA EVOLUTION INTO merged m USING events e ON m.id = e.id WHEN NOT MATCHED THEN INSERT *;
--> ERROR STREAMING_TABLE_OPERATION_NOT_ALLOWED.UNSUPPORTED_OPERATION
TRUNCATE TABLE merged;
--> ERROR STREAMING_TABLE_OPERATION_NOT_ALLOWED.UNSUPPORTED_OPERATION at 1:15
RESTORE merged TO VERSION AS OF 0;
--> ERROR STREAMING_TABLE_OPERATION_NOT_ALLOWED.UNSUPPORTED_OPERATION at 1:8
COPY INTO merged FROM '/Volumes/main/default/v' FILEFORMAT = CSV;
--> ERROR STREAMING_TABLE_OPERATION_NOT_ALLOWED.UNSUPPORTED_OPERATION at 1:10
CREATE OR REPLACE TABLE merged (a INT);
--> ERROR STREAMING_TABLE_OPERATION_NOT_ALLOWED.UNSUPPORTED_OPERATION
ALTER TABLE merged SET TBLPROPERTIES ('a' = 'b');
--> ERROR STREAMING_TABLE_OPERATION_NOT_ALLOWED.INVALID_ALTER
CREATE OR REPLACE STREAMING TABLE merged AS SELECT * FROM STREAM more;
--> ERROR STREAMING_TABLE_OPERATION_NOT_ALLOWED.CREATE_OR_REPLACE at 1:0
CREATE STREAMING TABLE merged AS SELECT * FROM STREAM more;
--> ERROR TABLE_OR_VIEW_ALREADY_EXISTS
CREATE OR REFRESH STREAMING TABLE more AS SELECT * FROM STREAM events;
--> ERROR STREAMING_TABLE_OPERATION_NOT_ALLOWED.NON_STREAMING_TABLE
CREATE OR REFRESH STREAMING TABLE merged AS SELECT * FROM STREAM merged;
--> ERROR RECURSIVE_VIEW
DROP TABLE merged;

-- What a stream cannot do.
CREATE MATERIALIZED VIEW snapshot AS SELECT * FROM more;
CREATE STREAMING TABLE bad AS SELECT * FROM more;
--> ERROR STREAMING_TABLE_QUERY_INVALID
CREATE STREAMING TABLE bad AS SELECT * FROM STREAM snapshot;
--> ERROR STREAMING_FROM_MATERIALIZED_VIEW at 1:51
CREATE STREAMING TABLE bad (other INT) AS SELECT * FROM STREAM more;
--> ERROR DELTA_CREATE_TABLE_SCHEME_MISMATCH
CREATE STREAMING TABLE bad AS SELECT row_number() OVER (ORDER BY id) AS n FROM STREAM more;
--> ERROR NON_TIME_WINDOW_NOT_SUPPORTED_IN_STREAMING
CREATE STREAMING TABLE bad AS SELECT * FROM STREAM more ORDER BY id;
--> ERROR STREAMING_OUTPUT_MODE.UNSUPPORTED_OPERATION
CREATE STREAMING TABLE bad AS SELECT * FROM events LEFT JOIN STREAM more USING (id);
--> ERROR STREAMING_OUTPUT_MODE.UNSUPPORTED_OPERATION
CREATE STREAMING TABLE bad AS SELECT id FROM STREAM more UNION ALL SELECT id FROM events;
--> ERROR STREAMING_OUTPUT_MODE.UNSUPPORTED_OPERATION
CREATE STREAMING TABLE bad AS SELECT id FROM STREAM more WHERE id IN (SELECT id FROM STREAM events);
--> ERROR STREAMING_OUTPUT_MODE.UNSUPPORTED_OPERATION
CREATE STREAMING TABLE bad AS SELECT DISTINCT id FROM STREAM more;
--> ERROR NOT_IMPLEMENTED
CREATE STREAMING TABLE bad AS SELECT id FROM STREAM more JOIN STREAM events USING (id);
--> ERROR NOT_IMPLEMENTED
CREATE STREAMING TABLE bad AS SELECT count(*) AS n FROM STREAM more JOIN events USING (id);
--> ERROR NOT_IMPLEMENTED
CREATE MATERIALIZED VIEW bad AS SELECT * FROM STREAM more;
--> ERROR NOT_IMPLEMENTED at 1:53
SELECT * FROM STREAM more;
--> ERROR NOT_IMPLEMENTED at 1:21
CREATE TEMPORARY VIEW probe AS SELECT * FROM STREAM(more);
DESCRIBE probe;
--> col_name STRING | data_type STRING | comment STRING
--> "id" | "int" | NULL
SELECT * FROM probe;
--> ERROR NOT_IMPLEMENTED at 1:14
