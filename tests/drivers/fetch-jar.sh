#!/usr/bin/env bash
# Downloads a jar, at its pinned version, from Maven Central or the mirror in TARN_MAVEN_URL. The file's name says which.
#
#     tests/drivers/fetch-jar.sh FILE
set -euo pipefail

file=${1:?name a file}
name=$(basename "$file" .jar)
repository=${TARN_MAVEN_URL:-https://repo.maven.apache.org/maven2}

case $name in
snowflake-jdbc) group=net/snowflake version=4.3.3 sha256=e424485cfc1cd3025f113fa1724cf020465bc2e2a3400b6d043d49bf3ee047d9 ;;
databricks-jdbc) group=com/databricks version=3.4.5 sha256=e6e346ef307c9c9b5f269419431880d0fd219b0152ec262162c13b1ba69e48e8 ;;
iceberg-spark-runtime-4.1_2.13) group=org/apache/iceberg version=1.12.0 sha256=3123c3798af642dd537230923548e013ef41cc28b6626e5225808cf5670a0f82 ;;
iceberg-aws-bundle) group=org/apache/iceberg version=1.12.0 sha256=dd7e49ffa4ac9b215bed846581991259e3aec9bb2fa08d6cec029c46cd66d957 ;;
gson) group=com/google/code/gson version=2.11.0 sha256=57928d6e5a6edeb2abd3770a8f95ba44dce45f3b23b7a9dc2b309c581552a78b ;;
*)
	echo "no version of $name is pinned" >&2
	exit 2
	;;
esac

curl --fail --silent --show-error --location --create-dirs --output "$file.part" \
	"${repository%/}/$group/$name/$version/$name-$version.jar"
echo "$sha256  $file.part" | sha256sum --check --quiet
mv "$file.part" "$file"
