CREATE CATALOG shop COMMENT 'sales';
CREATE SCHEMA shop.core;
CREATE TABLE shop.core.items (id BIGINT NOT NULL COMMENT 'the key', price DECIMAL(7,2), code VARCHAR(3), at TIMESTAMP, parts ARRAY<INT>, day DATE,
  CONSTRAINT items_pk PRIMARY KEY (id)) PARTITIONED BY (day) COMMENT 'for sale';
CREATE TABLE orders (item BIGINT, CONSTRAINT item_fk FOREIGN KEY (item) REFERENCES shop.core.items (id));
CREATE VIEW shop.core.cheap AS SELECT id FROM shop.core.items;
CREATE VOLUME shop.core.landing COMMENT 'files';
CREATE FUNCTION shop.core.tax(price DECIMAL(7,2), rate DOUBLE DEFAULT 0.2 COMMENT 'a part') RETURNS DOUBLE RETURN price * rate;
CREATE FUNCTION shop.core.few() RETURNS TABLE (n INT) RETURN SELECT 1;

SELECT catalog_name, catalog_owner, comment, created <= now() AS past FROM system.information_schema.catalogs;
--> catalog_name STRING | catalog_owner STRING | comment STRING | past BOOLEAN
--> "main" | "admin@tarn.local" | "Main catalog (auto-created)" | true
--> "shop" | "admin@tarn.local" | "sales" | true
SELECT catalog_name FROM information_schema.catalogs;
--> catalog_name STRING
--> "main"
SELECT * FROM shop.INFORMATION_SCHEMA.information_schema_catalog_name;
--> catalog_name STRING
--> "shop"
SELECT catalog_name, schema_name FROM shop.information_schema.schemata;
--> catalog_name STRING | schema_name STRING
--> "shop" | "core"
--> "shop" | "default"
--> "shop" | "information_schema"
SELECT table_catalog, table_name, table_type, is_insertable_into, comment, data_source_format, storage_path IS NULL AS nowhere
FROM system.information_schema.tables WHERE table_schema <> 'information_schema';
--> table_catalog STRING | table_name STRING | table_type STRING | is_insertable_into STRING | comment STRING | data_source_format STRING | nowhere BOOLEAN
--> "main" | "orders" | "MANAGED" | "YES" | NULL | "DELTA" | false
--> "shop" | "cheap" | "VIEW" | "NO" | NULL | "UNKNOWN_DATA_SOURCE_FORMAT" | true
--> "shop" | "items" | "MANAGED" | "YES" | "for sale" | "DELTA" | false
SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'co%s';
--> table_name STRING
--> "column_masks"
--> "column_tags"
--> "columns"
SELECT column_name, ordinal_position, is_nullable, full_data_type, data_type, numeric_precision, numeric_scale, partition_index, comment
FROM shop.information_schema.columns WHERE table_name = 'items' ORDER BY ordinal_position;
--> column_name STRING | ordinal_position INT | is_nullable STRING | full_data_type STRING | data_type STRING | numeric_precision INT | numeric_scale INT | partition_index INT | comment STRING
--> "id" | 0 | "NO" | "bigint" | "LONG" | 63 | 0 | NULL | "the key"
--> "price" | 1 | "YES" | "decimal(7,2)" | "DECIMAL" | 7 | 2 | NULL | NULL
--> "code" | 2 | "YES" | "varchar(3)" | "STRING" | NULL | NULL | NULL | NULL
--> "at" | 3 | "YES" | "timestamp" | "TIMESTAMP" | NULL | NULL | NULL | NULL
--> "parts" | 4 | "YES" | "array<int>" | "ARRAY" | NULL | NULL | NULL | NULL
--> "day" | 5 | "YES" | "date" | "DATE" | NULL | NULL | 0 | NULL
SELECT t.table_name, count(c.column_name) AS n
FROM shop.information_schema.tables t LEFT JOIN shop.information_schema.columns c ON t.table_name = c.table_name AND c.data_type = 'LONG'
WHERE t.table_schema = 'core' GROUP BY ALL;
--> table_name STRING | n BIGINT
--> "cheap" | 1
--> "items" | 1
SELECT column_name FROM shop.information_schema.columns WHERE table_name = 'cheap' OR column_name = 'parts';
--> column_name STRING
--> "id"
--> "parts"
SELECT table_name, view_definition FROM shop.information_schema.views;
--> table_name STRING | view_definition STRING
--> "cheap" | "SELECT id FROM shop.core.items"
SELECT volume_schema, volume_name, volume_type, comment FROM system.information_schema.volumes;
--> volume_schema STRING | volume_name STRING | volume_type STRING | comment STRING
--> "core" | "landing" | "MANAGED" | "files"
SELECT routine_name, data_type, full_data_type, routine_definition, sql_data_access FROM shop.information_schema.routines;
--> routine_name STRING | data_type STRING | full_data_type STRING | routine_definition STRING | sql_data_access STRING
--> "few" | "TABLE_TYPE" | "(n INT)" | "SELECT 1" | "CONTAINS_SQL"
--> "tax" | "DOUBLE" | "double" | "price * rate" | "CONTAINS_SQL"
SELECT specific_name, ordinal_position, parameter_name, full_data_type, parameter_default, comment FROM shop.information_schema.parameters;
--> specific_name STRING | ordinal_position INT | parameter_name STRING | full_data_type STRING | parameter_default STRING | comment STRING
--> "tax" | 0 | "price" | "decimal(7,2)" | NULL | NULL
--> "tax" | 1 | "rate" | "double" | "0.2" | "a part"
SELECT specific_name, column_name, data_type FROM shop.information_schema.routine_columns;
--> specific_name STRING | column_name STRING | data_type STRING
--> "few" | "n" | "INT"

SELECT constraint_catalog, constraint_name, table_name, constraint_type FROM system.information_schema.table_constraints;
--> constraint_catalog STRING | constraint_name STRING | table_name STRING | constraint_type STRING
--> "main" | "item_fk" | "orders" | "FOREIGN KEY"
--> "shop" | "items_pk" | "items" | "PRIMARY KEY"
SELECT constraint_name, column_name, ordinal_position, position_in_unique_constraint FROM system.information_schema.key_column_usage;
--> constraint_name STRING | column_name STRING | ordinal_position INT | position_in_unique_constraint INT
--> "item_fk" | "item" | 1 | 1
--> "items_pk" | "id" | 1 | NULL
SELECT * FROM information_schema.referential_constraints;
--> constraint_catalog STRING | constraint_schema STRING | constraint_name STRING | unique_constraint_catalog STRING | unique_constraint_schema STRING | unique_constraint_name STRING | match_option STRING | update_rule STRING | delete_rule STRING
--> "main" | "default" | "item_fk" | "shop" | "core" | "items_pk" | "FULL" | "NO ACTION" | "NO ACTION"
SELECT * FROM information_schema.constraint_table_usage;
--> table_catalog STRING | table_schema STRING | table_name STRING | constraint_catalog STRING | constraint_schema STRING | constraint_name STRING
--> "shop" | "core" | "items" | "main" | "default" | "item_fk"
SELECT * FROM information_schema.constraint_column_usage;
--> table_catalog STRING | table_schema STRING | table_name STRING | column_name STRING | constraint_catalog STRING | constraint_schema STRING | constraint_name STRING
--> "shop" | "core" | "items" | "id" | "main" | "default" | "item_fk"
SELECT * FROM information_schema.row_filters;
--> table_catalog STRING | table_schema STRING | table_name STRING | filter_name STRING | target_columns STRING
SELECT * FROM system.information_schema.column_masks;
--> table_catalog STRING | table_schema STRING | table_name STRING | column_name STRING | mask_name STRING | using_columns STRING

SHOW TABLES IN information_schema LIKE '*_tags';
--> database STRING | tableName STRING | isTemporary BOOLEAN
--> "information_schema" | "catalog_tags" | false
--> "information_schema" | "column_tags" | false
--> "information_schema" | "schema_tags" | false
--> "information_schema" | "table_tags" | false
--> "information_schema" | "volume_tags" | false
DESCRIBE information_schema.table_tags;
--> col_name STRING | data_type STRING | comment STRING
--> "catalog_name" | "string" | NULL
--> "schema_name" | "string" | NULL
--> "table_name" | "string" | NULL
--> "tag_name" | "string" | NULL
--> "tag_value" | "string" | NULL
SELECT * FROM absent.information_schema.tables;
--> ERROR TABLE_OR_VIEW_NOT_FOUND at 1:14
SELECT * FROM information_schema.shares;
--> ERROR NOT_IMPLEMENTED at 1:14
DELETE FROM information_schema.tables;
--> ERROR DELTA_UNSUPPORTED_SOURCE at 1:12

ALTER CATALOG shop SET TAGS ('a' = '1');
ALTER SCHEMA shop.core SET TAGS ('b' = '2');
ALTER TABLE shop.core.items SET TAGS ('c' = '3');
ALTER TABLE shop.core.items ALTER COLUMN price SET TAGS ('d');
ALTER VOLUME shop.core.landing SET TAGS ('e' = '5');
SELECT * FROM system.information_schema.catalog_tags;
--> catalog_name STRING | tag_name STRING | tag_value STRING
--> "shop" | "a" | "1"
SELECT * FROM shop.information_schema.schema_tags;
--> catalog_name STRING | schema_name STRING | tag_name STRING | tag_value STRING
--> "shop" | "core" | "b" | "2"
SELECT * FROM shop.information_schema.table_tags;
--> catalog_name STRING | schema_name STRING | table_name STRING | tag_name STRING | tag_value STRING
--> "shop" | "core" | "items" | "c" | "3"
SELECT * FROM shop.information_schema.column_tags;
--> catalog_name STRING | schema_name STRING | table_name STRING | column_name STRING | tag_name STRING | tag_value STRING
--> "shop" | "core" | "items" | "price" | "d" | ""
SELECT * FROM shop.information_schema.volume_tags;
--> catalog_name STRING | schema_name STRING | volume_name STRING | tag_name STRING | tag_value STRING
--> "shop" | "core" | "landing" | "e" | "5"

-- Databricks documents is_identity as always 'NO', also for an identity column.
CREATE TABLE shop.core.counted (id BIGINT GENERATED ALWAYS AS IDENTITY);
SELECT is_identity, identity_start FROM shop.information_schema.columns WHERE table_name = 'counted';
--> is_identity STRING | identity_start STRING
--> "NO" | NULL
