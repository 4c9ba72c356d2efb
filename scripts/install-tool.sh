#!/usr/bin/env bash
# Installs one development tool, at its pinned version, as FOLDER/NAME.
#
#     scripts/install-tool.sh NAME FOLDER
#
# Where micromamba is on PATH a prebuilt binary comes from conda-forge, which takes seconds.
# Otherwise the tool is compiled, which takes minutes.
set -euo pipefail

name=${1:?name a tool}
mkdir -p "${2:?name a folder}"
folder=$(cd "$2" && pwd)

# prebuilt VERSION [PACKAGE PROGRAM], where those two are not called as the tool is.
prebuilt() {
	local version=$1 package=${2:-$name} program=${3:-$name} prefix=$folder/../conda/$name
	command -v micromamba >/dev/null || return 1
	rm -rf "$prefix"
	micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$package=$version" || return 1
	ln -s "../conda/$name/bin/$program" "$folder/$name"
}

compiled() {
	GOBIN=$folder go install "$1"
}

already_installed() {
	local found program=${1:-$name}
	if ! found=$(command -v "$program"); then
		echo "$program is missing: install it, or micromamba, with your package manager" >&2
		return 1
	fi
	printf '#!/bin/sh\nexec "%s" "$@"\n' "$found" >"$folder/$name"
	chmod +x "$folder/$name"
}

rm -f "$folder/$name"
case $name in
buf) prebuilt 1.66.0 || compiled github.com/bufbuild/buf/cmd/buf@v1.66.0 ;;
golangci-lint) prebuilt 2.12.2 || compiled github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2 ;;
protoc-gen-go) compiled google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12 ;;
protoc-gen-go-grpc) compiled google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2 ;;
thrift) prebuilt 0.22.0 thrift-compiler thrift || already_installed ;;
shellcheck) prebuilt 0.11.0 || already_installed ;;
# This release has BuildKit's client built in. Later ones need a buildx that states its version.
docker-compose) prebuilt 2.39.2 || already_installed ;;
# For MCP's conformance suite. Under this name it does not hide the Node.js that builds the web workspace.
node22) prebuilt 22.22.3 nodejs node || already_installed node ;;
# S3's peer and clients. MinIO and mc are under the AGPL, so they are only ever run, and never linked.
minio) prebuilt 2025.01.20.14.49.07 minio-server || already_installed ;;
mc) prebuilt 2025.08.13.08.35.41 minio-client || already_installed ;;
rclone) prebuilt 1.73.3 || already_installed ;;
*)
	echo "unknown tool: $name" >&2
	exit 2
	;;
esac
# A package keeps its own dates, and make would take it for stale.
touch "$folder/$name"
