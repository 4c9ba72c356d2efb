package metadata

import (
	"strings"

	"tarn/internal/sql/types"
	"tarn/services/warehouse/internal/describe"
)

var columnTypes = map[string]types.Type{
	"": types.String, "boolean": types.Boolean, "tinyint": types.TinyInt, "smallint": types.SmallInt, "int": types.Int,
}

// answer is a result while it is filled.
type answer struct{ describe.Result }

// layout starts an answer. Its columns are names, with ":type" after those that are not strings.
func layout(columns string) *answer {
	var made answer
	for column := range strings.FieldsSeq(columns) {
		name, typeName, _ := strings.Cut(column, ":")
		made.Columns = append(made.Columns, types.Field{Name: name, Type: columnTypes[typeName]})
	}
	return &made
}

// add appends a row, in which the columns after the given values are NULL.
func (a *answer) add(values ...any) {
	row := make([]any, len(a.Columns))
	copy(row, values)
	a.Rows = append(a.Rows, row)
}
