CREATE STORAGE INTEGRATION i TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'S3' ENABLED = TRUE STORAGE_AWS_ROLE_ARN = 'arn:aws:iam::000000000000:role/r';
--> ERROR 002029
CREATE STORAGE INTEGRATION i TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'GCS' ENABLED = TRUE STORAGE_ALLOWED_LOCATIONS = ('gcs://b');
--> ERROR NOT_IMPLEMENTED at 1:51
CREATE STORAGE INTEGRATION i TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'S3' ENABLED = TRUE STORAGE_AWS_ROLE_ARN = 'arn:aws:iam::000000000000:role/r'
  STORAGE_AWS_EXTERNAL_ID = 'id' STORAGE_ALLOWED_LOCATIONS = ('s3://b/in/', 's3://c') STORAGE_BLOCKED_LOCATIONS = ('s3://b/in/private/') COMMENT = 'first';
--> status STRING
--> "Integration I successfully created."
DESC INTEGRATION i;
--> property STRING | property_type STRING | property_value STRING | property_default STRING
--> "ENABLED" | "Boolean" | "true" | "false"
--> "STORAGE_PROVIDER" | "String" | "S3" | ""
--> "STORAGE_ALLOWED_LOCATIONS" | "List" | "s3://b/in/,s3://c" | "[]"
--> "STORAGE_BLOCKED_LOCATIONS" | "List" | "s3://b/in/private/" | "[]"
--> "STORAGE_AWS_IAM_USER_ARN" | "String" | "arn:aws:iam::000000000000:user/tarn" | ""
--> "STORAGE_AWS_ROLE_ARN" | "String" | "arn:aws:iam::000000000000:role/r" | ""
--> "STORAGE_AWS_EXTERNAL_ID" | "String" | "id" | ""
--> "COMMENT" | "String" | "first" | ""
SHOW STORAGE INTEGRATIONS ->> SELECT "name", "type", "category", "enabled", "comment" FROM $1;
--> name STRING | type STRING | category STRING | enabled STRING | comment STRING
--> "I" | "EXTERNAL_STAGE" | "STORAGE" | "true" | "first"
CREATE STAGE s URL = 's3://b/in' STORAGE_INTEGRATION = i;
--> status STRING
--> "Stage area S successfully created."
CREATE STAGE bad URL = 's3://b/inner/' STORAGE_INTEGRATION = i;
--> ERROR 003127
CREATE STAGE bad URL = 's3://cc/' STORAGE_INTEGRATION = i;
--> ERROR 003127
CREATE STAGE bad URL = 's3://b/in/private/x' STORAGE_INTEGRATION = i;
--> ERROR 003127
CREATE STAGE bad URL = 's3://b/in/../out/' STORAGE_INTEGRATION = i;
--> ERROR INVALID_PARAMETER_VALUE
CREATE STAGE bad URL = 's3://b/in/' STORAGE_INTEGRATION = absent;
--> ERROR 002003
CREATE STAGE bad URL = 's3://b/in/' STORAGE_INTEGRATION = i CREDENTIALS = (AWS_KEY_ID = 'a' AWS_SECRET_KEY = 'b');
--> ERROR 001420 at 1:60
CREATE STAGE bad URL = 's3://b/' CREDENTIALS = (AWS_KEY_ID = 'a');
--> ERROR 002029 at 1:33
CREATE STAGE bad URL = 's3://b/' ENCRYPTION = (TYPE = 'AWS_CSE' MASTER_KEY = 'k');
--> ERROR NOT_IMPLEMENTED at 1:33
CREATE STAGE bad URL = 'azure://b/';
--> ERROR NOT_IMPLEMENTED
CREATE STAGE bad URL = 'b/in';
--> ERROR 001011
CREATE STAGE bad URL = 's3://tarn-system/';
--> ERROR 001011
CREATE STAGE bad STORAGE_INTEGRATION = i;
--> ERROR 001420 at 1:17
CREATE TEMPORARY STAGE t URL = 's3://b/' CREDENTIALS = (AWS_KEY_ID = 'a' AWS_SECRET_KEY = 'b') ENCRYPTION = (TYPE = 'AWS_SSE_S3');
--> status STRING
--> "Stage area T successfully created."
ALTER STAGE s RENAME TO renamed;
--> status STRING
--> "Statement executed successfully."
SHOW STAGES ->> SELECT "name", "url", "has_credentials", "type", "cloud", "storage_integration" FROM $1;
--> name STRING | url STRING | has_credentials STRING | type STRING | cloud STRING | storage_integration STRING
--> "RENAMED" | "s3://b/in" | "N" | "EXTERNAL" | "AWS" | "I"
--> "T" | "s3://b/" | "Y" | "EXTERNAL TEMPORARY" | "AWS" | NULL
LIST @renamed;
--> ERROR 091003
LIST 's3://b/';
--> ERROR PARSE_SYNTAX_ERROR
ALTER STAGE renamed SET URL = 's3://d/';
--> ERROR 003127
ALTER STORAGE INTEGRATION i SET ENABLED = FALSE;
--> status STRING
--> "Statement executed successfully."
LIST @renamed;
--> ERROR 003127
ALTER INTEGRATION i UNSET STORAGE_BLOCKED_LOCATIONS, COMMENT;
--> status STRING
--> "Statement executed successfully."
DESC STORAGE INTEGRATION i;
--> property STRING | property_type STRING | property_value STRING | property_default STRING
--> "ENABLED" | "Boolean" | "false" | "false"
--> "STORAGE_PROVIDER" | "String" | "S3" | ""
--> "STORAGE_ALLOWED_LOCATIONS" | "List" | "s3://b/in/,s3://c" | "[]"
--> "STORAGE_BLOCKED_LOCATIONS" | "List" | "" | "[]"
--> "STORAGE_AWS_IAM_USER_ARN" | "String" | "arn:aws:iam::000000000000:user/tarn" | ""
--> "STORAGE_AWS_ROLE_ARN" | "String" | "arn:aws:iam::000000000000:role/r" | ""
--> "STORAGE_AWS_EXTERNAL_ID" | "String" | "id" | ""
--> "COMMENT" | "String" | "" | ""
DROP STORAGE INTEGRATION i;
--> status STRING
--> "I successfully dropped."
LIST @renamed;
--> ERROR 002003
DROP INTEGRATION IF EXISTS i;
--> status STRING
--> "Drop statement executed successfully (I already dropped)."
CREATE STAGE inside;
--> status STRING
--> "Stage area INSIDE successfully created."
ALTER STAGE inside SET URL = 's3://b/';
--> ERROR 001420 at 1:23
