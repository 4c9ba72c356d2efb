package engine

import (
	"math/big"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"tarn/internal/sql/plan"
	"tarn/internal/sql/types"
)

// literalRow gives the row of a query that only selects literals, such as a driver's ping, in the values of duck.Batch.
// Planning such a query would take DuckDB longer than all else that Tarn does to answer it.
func literalRow(node plan.Node, columns []types.Field) ([]any, bool) {
	project, ok := node.(*plan.Project)
	if !ok {
		return nil, false
	}
	if _, ok := project.Input.(*plan.OneRow); !ok {
		return nil, false
	}
	row := make([]any, len(project.Items))
	for i, item := range project.Items {
		literal, ok := item.Expr.(*plan.Literal)
		if !ok || literal.Value == nil || literal.T.Kind != columns[i].Type.Kind {
			return nil, false
		}
		if row[i] = batchValue(literal); row[i] == nil {
			return nil, false
		}
	}
	return row, true
}

// batchValue is nil for the types that are left to DuckDB.
func batchValue(literal *plan.Literal) any {
	switch literal.T.Kind {
	case types.KindBoolean, types.KindBigInt, types.KindDouble:
		return literal.Value
	case types.KindInt:
		return int32(literal.Value.(int64))
	case types.KindDecimal:
		return decimal128.FromBigInt(literal.Value.(*big.Int))
	case types.KindString:
		if text := literal.Value.(string); utf8.ValidString(text) {
			return text
		}
	}
	return nil
}
