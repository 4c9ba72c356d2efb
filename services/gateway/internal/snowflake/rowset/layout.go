package rowset

import (
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"tarn/internal/narrow"
	"tarn/internal/sql/arrowschema"
	"tarn/internal/sql/types"
)

// Layout has a letter for each column, which says whether a NUMBER there is held in 64 bits or in 128.
type Layout string

const (
	fitsInt64 = 'n'
	wide      = 'w'
	// int64Digits is the largest precision at which every number fits in 64 bits.
	int64Digits = 18
)

// NarrowLayout is the layout if no number is wide. Unless it is certain, each chunk must pass through Widen.
func (e Encoder) NarrowLayout() (layout Layout, certain bool) {
	mayBeWide := func(f types.Field) bool { return f.Type.Kind == types.KindDecimal && f.Type.Precision > int64Digits }
	return Layout(strings.Repeat(string(fitsInt64), len(e.Fields))), !slices.ContainsFunc(e.Fields, mayBeWide)
}

// Widen gives the layout that also holds a chunk's numbers.
func (l Layout) Widen(batches array.RecordReader) (Layout, error) {
	letters := []byte(l)
	for batches.Next() {
		for i, column := range batches.RecordBatch().Columns() {
			if narrowIfPossible(column).DataType().ID() == arrow.DECIMAL128 {
				letters[i] = wide
			}
		}
	}
	return Layout(letters), batches.Err()
}

// fit holds a column's numbers as the layout says. It gives nil for a column of which it says nothing.
func (l Layout) fit(column int, values arrow.Array, t types.Type) arrow.Array {
	switch {
	case l == "":
		return nil
	case arrow.IsSignedInteger(values.DataType().ID()) && t.Kind != types.KindDecimal:
		return values
	case t.Kind != types.KindDecimal:
		return nil
	case l[column] == wide:
		return narrow.ToDecimal(values, arrowschema.Type(t))
	}
	return narrow.ToInt64(narrowIfPossible(values))
}
