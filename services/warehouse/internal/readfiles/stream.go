package readfiles

import (
	"context"
	"slices"
	"strings"

	"tarn/internal/lake"
	"tarn/internal/sql/analyzer"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/types"
	"tarn/services/warehouse/internal/readfiles/listing"
)

// Batch is what one refresh of a streaming table takes from STREAM read_files.
type Batch struct {
	Relation *analyzer.Relation
	Files    []listing.File
	// Columns is what the next batch must be given as known.
	Columns []types.Field
}

// Stream is ReadFiles over the files that have not been taken yet. As in Auto Loader, the known
// columns keep their types, and schemaEvolutionMode says what becomes of new ones.
func (r Reader) Stream(ctx context.Context, location string, options map[string]string, known []types.Field, isTaken func(lake.Path) bool) (*Batch, error) {
	req := &request{location: location, options: newOptions(options, r.Zone), function: true, known: known}
	if err := r.findFiles(ctx, req); err != nil {
		return nil, err
	}
	req.files = slices.DeleteFunc(req.files, func(file listing.File) bool { return isTaken(file.Path) })
	relation, err := r.openFiles(ctx, req)
	if err != nil {
		return nil, err
	}
	columns := slices.DeleteFunc(slices.Clone(relation.Columns), func(column types.Field) bool { return column.Name == req.rescued })
	return &Batch{Relation: relation, Files: req.files, Columns: columns}, nil
}

// withKnown puts the columns of earlier batches first.
func (req *request) withKnown(columns []types.Field) []types.Field {
	return slices.Concat(req.known, slices.DeleteFunc(slices.Clone(columns), req.isKnown))
}

func (req *request) isKnown(column types.Field) bool { return findField(req.known, column.Name) >= 0 }

// evolved gives the columns that a batch has, of those that were inferred for it.
func (req *request) evolved(columns []types.Field) ([]types.Field, error) {
	isNew := func(column types.Field) bool { return !req.isKnown(column) }
	first := slices.IndexFunc(columns, isNew)
	switch {
	case req.known == nil || first < 0 || strings.HasPrefix(strings.ToLower(req.evolution), "addnewcolumns"):
		return columns, nil
	case strings.EqualFold(req.evolution, "failOnNewColumns"):
		return nil, sqlerr.New(sqlerr.StreamNewField, "A new file of %s has the unknown column %s, and schemaEvolutionMode is failOnNewColumns.",
			req.location, types.Quote(columns[first].Name))
	}
	return slices.DeleteFunc(columns, isNew), nil
}
