#!/usr/bin/env bash
# Prints the Go that Apache Thrift's compiler makes of the drivers' IDL.
set -euo pipefail
cd "$(dirname "$0")/.."

written=$(mktemp -d)
trap 'rm -rf "$written"' EXIT

thrift -nowarn --gen go -out "$written" services/gateway/internal/thrift/tcli/tcli.thrift >&2
gofmt "$written/tcli/tcli.go"
