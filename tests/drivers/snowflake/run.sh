#!/usr/bin/env bash
# Runs the tests of Snowflake's JDBC and Node.js drivers against a fresh Tarn.
#
#     tests/drivers/snowflake/run.sh JDBC_JAR URL
set -euo pipefail

jar=${1:?name the JDBC driver}
export TARN_URL=${2:?name a server}
here=$(dirname "$0")
tarn=${TARN_TEST_BINARY:-$here/../../../bin/tarn}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/jdbc" "$scratch/node"

# For a stage, JDBC's driver makes a client of Google's storage, which would otherwise ask a metadata server who it is.
export NO_GCE_CHECK=true GOOGLE_CLOUD_PROJECT=none
export SNOWFLAKE_DISABLE_PLATFORM_DETECTION=true AWS_EC2_METADATA_DISABLED=true HOME=$scratch

url=$("$tarn" connect snowflake-jdbc --catalog JDBC --schema PUBLIC)
options=$("$tarn" connect snowflake-node --catalog NODE --schema PUBLIC)

status=0
java -XX:TieredStopAtLevel=1 -Duser.home="$scratch" -cp "$jar" "$here/JdbcTest.java" "$scratch/jdbc" "$url" || status=1
node "$here/node.test.mjs" "$scratch/node" "$options" || status=1
[[ $status == 0 ]]
