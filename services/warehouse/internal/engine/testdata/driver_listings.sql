CREATE CATALOG shop;
CREATE SCHEMA shop.sales;
CREATE SCHEMA shop.catalog;
CREATE TABLE shop.sales.orders (region STRING NOT NULL, id BIGINT GENERATED ALWAYS AS IDENTITY NOT NULL, total DECIMAL(9,2) COMMENT 'with tax', twice DOUBLE GENERATED ALWAYS AS (CAST(total * 2 AS DOUBLE)), CONSTRAINT orders_pk PRIMARY KEY (region, id)) COMMENT 'one a sale';
CREATE TABLE shop.sales.order_lines (o BIGINT, r STRING, code VARCHAR(8), parts MAP<STRING, ARRAY<INT>>, CONSTRAINT of_order FOREIGN KEY (r, o) REFERENCES shop.sales.orders (region, id));
CREATE VIEW shop.catalog.totals AS SELECT total FROM shop.sales.orders;
CREATE FUNCTION shop.sales.taxed(x INT) RETURNS INT COMMENT 'adds tax' RETURN x + 1;
CREATE FUNCTION shop.sales.taxes() RETURNS TABLE (n INT) RETURN SELECT 1;
CREATE TEMPORARY VIEW order_notes AS SELECT DATE '2024-01-01' AS day;
SHOW SCHEMAS IN ALL CATALOGS LIKE 'SAL*|cat.log';
--> databaseName STRING | catalog STRING
--> "catalog" | "shop"
--> "sales" | "shop"
SHOW TABLES IN CATALOG `SHOP` SCHEMA LIKE 'sales|catalog';
--> namespace STRING | tableName STRING | isTemporary BOOLEAN | information STRING | catalogName STRING | tableType STRING | remarks STRING
--> "" | "order_notes" | true | NULL | "" | "VIEW" | ""
--> "catalog" | "totals" | false | NULL | "shop" | "VIEW" | ""
--> "sales" | "order_lines" | false | NULL | "shop" | "TABLE" | ""
--> "sales" | "orders" | false | NULL | "shop" | "TABLE" | "one a sale"
SHOW TABLES IN ALL CATALOGS LIKE 'order.';
--> namespace STRING | tableName STRING | isTemporary BOOLEAN | information STRING | catalogName STRING | tableType STRING | remarks STRING
--> "sales" | "orders" | false | NULL | "shop" | "TABLE" | "one a sale"
SHOW TABLES IN CATALOG system SCHEMA LIKE 'access' LIKE '*lineage';
--> namespace STRING | tableName STRING | isTemporary BOOLEAN | information STRING | catalogName STRING | tableType STRING | remarks STRING
--> "access" | "column_lineage" | false | NULL | "system" | "TABLE" | ""
--> "access" | "table_lineage" | false | NULL | "system" | "TABLE" | ""
SHOW TABLES IN CATALOG shop LIKE '(';
--> namespace STRING | tableName STRING | isTemporary BOOLEAN | information STRING | catalogName STRING | tableType STRING | remarks STRING
SHOW TABLES IN CATALOG nowhere;
--> ERROR NO_SUCH_CATALOG_EXCEPTION
SHOW COLUMNS IN CATALOG shop SCHEMA LIKE 'sales' TABLE LIKE 'order*' LIKE '*';
--> col_name STRING | catalogName STRING | namespace STRING | tableName STRING | columnType STRING | columnSize INT | decimalDigits INT | radix INT | isNullable STRING | remarks STRING | ordinalPosition INT | isAutoIncrement STRING | isGenerated STRING
--> "day" | "" | "" | "order_notes" | "DATE" | 4 | NULL | NULL | "true" | NULL | 1 | "false" | "false"
--> "o" | "shop" | "sales" | "order_lines" | "BIGINT" | 8 | 0 | 10 | "true" | NULL | 1 | "false" | "false"
--> "r" | "shop" | "sales" | "order_lines" | "STRING" | NULL | NULL | NULL | "true" | NULL | 2 | "false" | "false"
--> "code" | "shop" | "sales" | "order_lines" | "VARCHAR(8)" | 8 | NULL | NULL | "true" | NULL | 3 | "false" | "false"
--> "parts" | "shop" | "sales" | "order_lines" | "MAP<STRING, ARRAY<INT>>" | NULL | NULL | NULL | "true" | NULL | 4 | "false" | "false"
--> "region" | "shop" | "sales" | "orders" | "STRING" | NULL | NULL | NULL | "false" | NULL | 1 | "false" | "false"
--> "id" | "shop" | "sales" | "orders" | "BIGINT" | 8 | 0 | 10 | "false" | NULL | 2 | "true" | "false"
--> "total" | "shop" | "sales" | "orders" | "DECIMAL(9,2)" | 9 | 2 | 10 | "true" | "with tax" | 3 | "false" | "false"
--> "twice" | "shop" | "sales" | "orders" | "DOUBLE" | 8 | 15 | 10 | "true" | NULL | 4 | "false" | "true"
SHOW COLUMNS IN ALL CATALOGS LIKE 'total';
--> col_name STRING | catalogName STRING | namespace STRING | tableName STRING | columnType STRING | columnSize INT | decimalDigits INT | radix INT | isNullable STRING | remarks STRING | ordinalPosition INT | isAutoIncrement STRING | isGenerated STRING
--> "total" | "shop" | "catalog" | "totals" | "DECIMAL(9,2)" | 9 | 2 | 10 | "true" | NULL | 1 | "false" | "false"
--> "total" | "shop" | "sales" | "orders" | "DECIMAL(9,2)" | 9 | 2 | 10 | "true" | "with tax" | 3 | "false" | "false"
SHOW COLUMNS IN CATALOG shop TABLE LIKE 'catalog_tags' LIKE 'tag_name';
--> col_name STRING | catalogName STRING | namespace STRING | tableName STRING | columnType STRING | columnSize INT | decimalDigits INT | radix INT | isNullable STRING | remarks STRING | ordinalPosition INT | isAutoIncrement STRING | isGenerated STRING
--> "tag_name" | "shop" | "information_schema" | "catalog_tags" | "STRING" | NULL | NULL | NULL | "true" | NULL | 2 | "false" | "false"
SHOW FUNCTIONS IN CATALOG shop SCHEMA LIKE 'sales' LIKE 'tax*|abs|explode';
--> functionName STRING | namespace STRING | catalogName STRING | remarks STRING | functionType INT | specificName STRING
--> "abs" | "" | "" | "" | 1 | "abs"
--> "explode" | "" | "" | "" | 2 | "explode"
--> "taxed" | "sales" | "shop" | "adds tax" | 1 | "shop.sales.taxed"
--> "taxes" | "sales" | "shop" | "" | 2 | "shop.sales.taxes"
SHOW USER FUNCTIONS IN CATALOG shop;
--> functionName STRING | namespace STRING | catalogName STRING | remarks STRING | functionType INT | specificName STRING
--> "taxed" | "sales" | "shop" | "adds tax" | 1 | "shop.sales.taxed"
--> "taxes" | "sales" | "shop" | "" | 2 | "shop.sales.taxes"
SHOW KEYS IN CATALOG shop IN SCHEMA sales IN TABLE `Orders`;
--> catalogName STRING | namespace STRING | tableName STRING | col_name STRING | keySeq INT | constraintName STRING | constraintType STRING | parentCatalogName STRING | parentNamespace STRING | parentTableName STRING | parentColName STRING | updateRule INT | deleteRule INT | deferrability INT
--> "shop" | "sales" | "orders" | "region" | 1 | "orders_pk" | "PRIMARY KEY" | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> "shop" | "sales" | "orders" | "id" | 2 | "orders_pk" | "PRIMARY KEY" | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SHOW KEYS IN CATALOG shop IN SCHEMA sales IN TABLE order_lines;
--> catalogName STRING | namespace STRING | tableName STRING | col_name STRING | keySeq INT | constraintName STRING | constraintType STRING | parentCatalogName STRING | parentNamespace STRING | parentTableName STRING | parentColName STRING | updateRule INT | deleteRule INT | deferrability INT
SHOW FOREIGN KEYS IN CATALOG shop IN SCHEMA sales IN TABLE order_lines;
--> catalogName STRING | namespace STRING | tableName STRING | col_name STRING | keySeq INT | constraintName STRING | constraintType STRING | parentCatalogName STRING | parentNamespace STRING | parentTableName STRING | parentColName STRING | updateRule INT | deleteRule INT | deferrability INT
--> "shop" | "sales" | "order_lines" | "r" | 1 | "of_order" | "FOREIGN KEY" | "shop" | "sales" | "orders" | "region" | 3 | 3 | 5
--> "shop" | "sales" | "order_lines" | "o" | 2 | "of_order" | "FOREIGN KEY" | "shop" | "sales" | "orders" | "id" | 3 | 3 | 5
SHOW KEYS IN CATALOG shop IN SCHEMA information_schema IN TABLE tables;
--> catalogName STRING | namespace STRING | tableName STRING | col_name STRING | keySeq INT | constraintName STRING | constraintType STRING | parentCatalogName STRING | parentNamespace STRING | parentTableName STRING | parentColName STRING | updateRule INT | deleteRule INT | deferrability INT
SHOW KEYS IN CATALOG shop IN SCHEMA sales IN TABLE missing;
--> ERROR TABLE_OR_VIEW_NOT_FOUND
SHOW KEYS IN CATALOG shop;
--> ERROR PARSE_SYNTAX_ERROR at 1:25
CREATE MATERIALIZED VIEW shop.sales.kept COMMENT 'stored' AS SELECT 1 AS n;
SHOW TABLES IN CATALOG shop LIKE 'kept';
--> namespace STRING | tableName STRING | isTemporary BOOLEAN | information STRING | catalogName STRING | tableType STRING | remarks STRING
--> "sales" | "kept" | false | NULL | "shop" | "VIEW" | "stored"
SET CATALOG `shop`;
SHOW TABLES IN catalog;
--> database STRING | tableName STRING | isTemporary BOOLEAN
--> "catalog" | "totals" | false
--> "" | "order_notes" | true
SHOW TABLES IN catalog LIKE 'tot*';
--> database STRING | tableName STRING | isTemporary BOOLEAN
--> "catalog" | "totals" | false
SET QUERY_TAGS['team'] = ' eng ', QUERY_TAGS['flag'] = NULL, QUERY_TAGS['old'] = 'x';
--> key STRING | value STRING
--> "team" | "eng"
--> "flag" | NULL
--> "old" | "x"
SET QUERY_TAGS['team'] = 'ops', QUERY_TAGS['old'] = UNSET;
--> key STRING | value STRING
--> "team" | "ops"
--> "flag" | NULL
SET QUERY_TAGS['team'] = 'lost', QUERY_TAGS['a:b'] = 'c';
--> ERROR QUERY_TAG_KEY_INVALID at 1:44
SET QUERY_TAGS;
--> key STRING | value STRING
--> "team" | "ops"
--> "flag" | NULL
RESET query_tags;
SET QUERY_TAGS;
--> key STRING | value STRING
PUT 'a' INTO '/Volumes/shop/sales/v/a';
--> ERROR UNSUPPORTED_FEATURE.STAGING_WITHOUT_DRIVER at 1:0
PUT 'a' TO '/Volumes/shop/sales/v/a';
--> ERROR PARSE_SYNTAX_ERROR at 1:8
