CREATE CATALOG Shop COMMENT 'sales';
CREATE CATALOG shop;
--> ERROR CATALOG_ALREADY_EXISTS
CREATE CATALOG IF NOT EXISTS shop;
CREATE SCHEMA shop.core;
CREATE SCHEMA absent.core;
--> ERROR NO_SUCH_CATALOG_EXCEPTION
SHOW CATALOGS;
--> catalog STRING
--> "main"
--> "shop"
--> "system"
SHOW SCHEMAS IN shop LIKE 'c*|def*';
--> databaseName STRING
--> "core"
--> "default"
USE shop.absent;
--> ERROR SCHEMA_NOT_FOUND
USE CATALOG shop;
USE SCHEMA core;
CREATE VOLUME landing;
SHOW VOLUMES;
--> database STRING | volume_name STRING
--> "core" | "landing"
DROP VOLUME landing;
DROP VOLUME landing;
--> ERROR UC_VOLUME_NOT_FOUND

CREATE TABLE t (a INT COMMENT 'first', b STRING) COMMENT 'two' TBLPROPERTIES (team = 'data');
CREATE TABLE T (a INT);
--> ERROR TABLE_OR_VIEW_ALREADY_EXISTS
CREATE TABLE IF NOT EXISTS t AS SELECT 1 / 0 AS a;
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
CREATE TABLE absent.t (a INT);
--> ERROR SCHEMA_NOT_FOUND
CREATE TABLE twice (a INT, A INT);
--> ERROR COLUMN_ALREADY_EXISTS
CREATE TABLE failing AS SELECT 1 / id AS a FROM range(3);
--> ERROR DIVIDE_BY_ZERO
CREATE TABLE files (a INT) USING PARQUET;
--> ERROR NOT_IMPLEMENTED at 1:0
REPLACE TABLE absent (a INT);
--> ERROR TABLE_OR_VIEW_NOT_FOUND
INSERT INTO t VALUES (1, 'x');
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
--> 1 | 1
DESCRIBE TABLE t;
--> col_name STRING | data_type STRING | comment STRING
--> "a" | "int" | "first"
--> "b" | "string" | NULL
SHOW COLUMNS IN t;
--> col_name STRING
--> "a"
--> "b"
SHOW TBLPROPERTIES t ('team');
--> key STRING | value STRING
--> "team" | "data"
SELECT shop.core.t.a, core.t.b FROM t;
--> a INT | b STRING
--> 1 | "x"

-- A view keeps its columns, and the schema in which it was made.
CREATE VIEW v (x, y COMMENT 'second') AS SELECT * FROM t;
CREATE OR REPLACE TABLE t AS SELECT 'y' AS b, true AS extra, 2 AS a;
--> num_affected_rows BIGINT | num_inserted_rows BIGINT
USE main.default;
SELECT * FROM shop.core.v;
--> x INT | y STRING
--> 2 | "y"
USE shop.core;
CREATE VIEW w AS SELECT x FROM v;
CREATE OR REPLACE VIEW v AS SELECT x FROM w;
--> ERROR RECURSIVE_VIEW at 1:42
CREATE OR REPLACE VIEW t AS SELECT 1 AS x;
--> ERROR EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE
CREATE VIEW short (a, b) AS SELECT 1;
--> ERROR CREATE_VIEW_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS
INSERT INTO v VALUES (1, 'x');
--> ERROR EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE at 1:12
DROP TABLE v;
--> ERROR WRONG_COMMAND_FOR_OBJECT_TYPE
DROP VIEW t;
--> ERROR WRONG_COMMAND_FOR_OBJECT_TYPE
CREATE TEMPORARY VIEW t AS SELECT 'temporary' AS a;
SELECT * FROM t, w;
--> a STRING | x INT
--> "temporary" | 2
CREATE VIEW lasting AS SELECT * FROM t;
--> ERROR INVALID_TEMP_OBJ_REFERENCE
SHOW TABLES;
--> database STRING | tableName STRING | isTemporary BOOLEAN
--> "core" | "t" | false
--> "core" | "v" | false
--> "core" | "w" | false
--> "" | "t" | true
SHOW VIEWS LIKE 'v';
--> namespace STRING | viewName STRING | isTemporary BOOLEAN | isMaterialized BOOLEAN
--> "core" | "v" | false | false
DROP VIEW t;
CREATE OR REPLACE TABLE t (c INT);
SELECT * FROM v;
--> ERROR INCOMPATIBLE_VIEW_SCHEMA_CHANGE at 1:14

-- Functions.
CREATE FUNCTION area(w DOUBLE, h DOUBLE DEFAULT 2) RETURNS DECIMAL(5,1) RETURN w * area.h;
SELECT area(3) AS a, area(id + 1, 0.5) AS b, core.area(h => 1, w => '4') AS c FROM range(2);
--> a DECIMAL(5,1) | b DECIMAL(5,1) | c DECIMAL(5,1)
--> 6.0 | 0.5 | 4.0
--> 6.0 | 1.0 | 4.0
SELECT area(sum(id)) AS a FROM range(4);
--> a DECIMAL(5,1)
--> 12.0
SELECT area();
--> ERROR WRONG_NUM_ARGS.WITHOUT_SUGGESTION at 1:7
SELECT area(DATE'2024-01-01');
--> ERROR DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE at 1:7
CREATE FUNCTION below(n BIGINT) RETURN SELECT count(*) FROM range(10) WHERE id < n;
SELECT below(id) AS a, below(id * 2) AS b FROM range(3);
--> a BIGINT | b BIGINT
--> 0 | 0
--> 1 | 2
--> 2 | 4
CREATE FUNCTION evens(most INT) RETURNS TABLE (n INT) RETURN SELECT id FROM range(10) WHERE id % 2 = 0 AND id <= most;
SELECT * FROM evens(2);
--> n INT
--> 0
--> 2
SELECT x, n FROM VALUES (0), (1) AS t(x), LATERAL evens(x + 1);
--> x INT | n INT
--> 0 | 0
--> 1 | 0
--> 1 | 2
SELECT evens(1);
--> ERROR NOT_A_SCALAR_FUNCTION at 1:7
SELECT * FROM area(1);
--> ERROR NOT_A_TABLE_FUNCTION at 1:14
CREATE FUNCTION area() RETURN 1;
--> ERROR ROUTINE_ALREADY_EXISTS
CREATE OR REPLACE FUNCTION area(w INT) RETURN area(w);
--> ERROR CYCLIC_FUNCTION_REFERENCE at 1:46
CREATE FUNCTION broken(x INT) RETURN y;
--> ERROR UNRESOLVED_COLUMN.WITH_SUGGESTION at 1:37
SHOW USER FUNCTIONS;
--> function STRING
--> "shop.core.area"
--> "shop.core.below"
--> "shop.core.evens"
DROP FUNCTION area;
DROP FUNCTION IF EXISTS area;

DROP SCHEMA core;
--> ERROR SCHEMA_NOT_EMPTY
DROP CATALOG shop CASCADE;
SELECT * FROM shop.core.t;
--> ERROR TABLE_OR_VIEW_NOT_FOUND at 1:14
DROP TABLE IF EXISTS shop.core.t;
SELECT * FROM system.access.audit;
--> ERROR NOT_IMPLEMENTED at 1:14
