package parquetscan

import (
	"math/big"

	"tarn/internal/delta"
	"tarn/internal/sql/kernels"
	"tarn/internal/sql/plan"
	"tarn/internal/sql/types"
)

// LiteralOf gives a value of the log, such as a file's partition value, as a constant of a plan.
func LiteralOf(value delta.Value, t types.Type) *plan.Literal {
	switch held := value.(type) {
	case []byte:
		value = string(held)
	case delta.Date:
		value = int64(held)
	case delta.Timestamp:
		value = int64(held)
	case *big.Rat:
		number, _ := kernels.ParseDecimal(held.FloatString(t.Scale))
		value = number.Unscaled
	}
	return &plan.Literal{T: t, Value: value}
}
