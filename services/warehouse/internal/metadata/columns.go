package metadata

import (
	"slices"

	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/types"
	"tarn/services/warehouse/internal/describe"
	"tarn/services/warehouse/internal/namepattern"
)

// column is one of a table or view.
type column struct {
	types.Field
	describe.ColumnRules
	of relation
	// index counts from 0.
	index int32
}

func (s Source) columns(in scope, table, matches namepattern.Matcher) ([]column, error) {
	relations, err := s.relations(in, table)
	if err != nil {
		return nil, err
	}
	var found []column
	for _, r := range relations {
		defined, err := s.define(r)
		if err != nil {
			name := slices.DeleteFunc([]string{r.catalog, r.schema, r.name}, func(part string) bool { return part == "" })
			failure := *sqlerr.From(err)
			failure.Message = "Cannot list the columns of " + types.QuoteName(name) + ": " + failure.Message
			return nil, &failure
		}
		for i, field := range defined.Columns {
			if matches(field.Name) {
				found = append(found, column{field, defined.RulesOf(i), r, int32(i)})
			}
		}
	}
	return found, nil
}

// size is the precision of a decimal, the limit of a string, or as in Spark the bytes of a value. It is NULL if there is no bound.
func (c column) size() any {
	switch {
	case c.Type.Kind == types.KindDecimal:
		return int32(c.Type.Precision)
	case c.Type.Length > 0:
		return int32(c.Type.Length)
	}
	return positiveOrNull(jdbcTypeOf(c.Type).bytes)
}

func (c column) digits() any {
	switch {
	case c.Type.Kind == types.KindDecimal:
		return int32(c.Type.Scale)
	case c.Type.IsIntegral() || c.Type.Kind == types.KindBoolean:
		return int32(0)
	}
	return positiveOrNull(jdbcTypeOf(c.Type).digits)
}

func radixOf(t types.Type) any {
	if t.IsNumeric() {
		return int32(10)
	}
	return nil
}

func positiveOrNull(number int32) any {
	if number == 0 {
		return nil
	}
	return number
}
