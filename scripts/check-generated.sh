#!/usr/bin/env bash
# Fails if the generated Go is not exactly what `make generate` writes. Changes nothing.
set -euo pipefail
cd "$(dirname "$0")/.."

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT

buf generate --output "$fresh/wanted"
mkdir "$fresh/found"
find proto -name '*.pb.go' | tar -cf - -T - | tar -xf - -C "$fresh/found"
if ! diff -ru "$fresh/found" "$fresh/wanted"; then
	echo "The generated code is stale: run 'make generate', and delete what has no .proto file." >&2
	exit 1
fi
if ! scripts/generate-thrift.sh | diff -u services/gateway/internal/thrift/tcli/tcli.go -; then
	echo "The Thrift codec is stale: run 'make generate'." >&2
	exit 1
fi
