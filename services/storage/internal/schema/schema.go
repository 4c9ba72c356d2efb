// Package schema has the tables of the storage service's SQLite file.
package schema

import "embed"

// Migrations is the schema, for statedb.
//
//go:embed *.sql
var Migrations embed.FS
