#!/usr/bin/env bash
# Runs suite.json through Databricks' drivers, side by side, against a fresh Tarn.
#
#     tests/drivers/databricks/run.sh [DRIVER...] URL
set -euo pipefail

export TARN_URL=${*: -1}
drivers=("${@:1:$#-1}")
if [[ ${#drivers[@]} == 0 ]]; then drivers=(jdbc jdbc-rest go node node-rest); fi

cd "$(dirname "$0")"
root=$PWD/../../..
tarn=${TARN_TEST_BINARY:-$root/bin/tarn}
jars=$root/.tools/jdbc/databricks-jdbc.jar:$root/.tools/jdbc/gson.jar
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A runner reads these three variables and TARN_URL.
run() {
	export SUITE_DRIVER=$1 SUITE_SCHEMA=suite_${1//-/_} SUITE_SETTINGS
	SUITE_SETTINGS=$("$tarn" connect "$1" --schema "$SUITE_SCHEMA")
	"$tarn" sql -e "CREATE SCHEMA main.$SUITE_SCHEMA" 
	case $1 in
	jdbc*)
		javac -J-XX:TieredStopAtLevel=1 -nowarn -encoding UTF-8 -d "$scratch/$1.classes" -cp "$jars" jdbc/*.java
		java -XX:TieredStopAtLevel=1 -Duser.home="$scratch" -Duser.timezone=UTC --add-opens=java.base/java.nio=ALL-UNNAMED \
			-cp "$scratch/$1.classes:$jars" Suite
		;;
	go) DATABRICKS_LOG_LEVEL=disabled GOWORK=off go -C go test -vet=off -count=1 . ;;
	node*) for file in node*.test.mjs; do TZ=UTC node --test-reporter=spec --test-force-exit "$file"; done ;;
	esac
}

started=()
for driver in "${drivers[@]}"; do
	run "$driver" >"$scratch/$driver.log" 2>&1 &
	started+=($!)
done

status=0
for i in "${!drivers[@]}"; do
	if wait "${started[i]}"; then
		echo "${drivers[i]}: passed"
	else
		cat "$scratch/${drivers[i]}.log"
		echo "${drivers[i]}: FAILED"
		status=1
	fi
done
[[ $status == 0 ]]
