// Package view describes Delta tables as Iceberg tables.
//
// Manifests are written with github.com/twmb/avro. Do not import apache/iceberg-go:
// it parses its Avro schemas when the program starts, and links testify and geoarrow.
package view

import (
	"context"
	"log/slog"

	"tarn/internal/delta"
	"tarn/internal/fault"
	"tarn/internal/lake"
)

// Viewer makes the views of a lake's tables. It is safe for concurrent use.
type Viewer struct{}

// NewViewer makes a Viewer.
func NewViewer(lake.FS, *slog.Logger) *Viewer { return &Viewer{} }

// Load gives the view of a table, whose id in the metastore becomes its UUID.
func (v *Viewer) Load(context.Context, string, *delta.Snapshot) (*View, error) {
	return nil, fault.NotImplemented("reading tables through Iceberg")
}
