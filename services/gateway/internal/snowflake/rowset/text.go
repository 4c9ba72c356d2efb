package rowset

import (
	"fmt"
	"math"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"tarn/internal/sql/snowflake/jsonval"
	"tarn/internal/sql/snowflake/typename"
	"tarn/internal/sql/spell"
	"tarn/internal/sql/types"
)

// speller appends the text of a value that is not NULL.
type speller func(out []byte, row int) []byte

func (e Encoder) spellerOf(values arrow.Array, t types.Type) speller {
	scale := typename.Of(t).Scale
	switch values := values.(type) {
	case *array.Null:
		return nil
	case *array.Boolean:
		return e.booleans(values)
	case *array.Int8:
		return integers(values.Int8Values(), scale)
	case *array.Int16:
		return integers(values.Int16Values(), scale)
	case *array.Int32:
		return integers(values.Int32Values(), scale)
	case *array.Int64:
		return integers(values.Int64Values(), scale)
	case *array.Float32:
		return func(out []byte, row int) []byte { return appendReal(out, float64(values.Value(row))) }
	case *array.Float64:
		return func(out []byte, row int) []byte { return appendReal(out, values.Value(row)) }
	case *array.Decimal128:
		return func(out []byte, row int) []byte {
			value := values.Value(row)
			return spell.AppendDecimal(out, value.HighBits(), value.LowBits(), scale)
		}
	case *array.String:
		if t.InSnowflake().IsJSON() {
			return func(out []byte, row int) []byte { return jsonval.AppendIndented(out, values.Value(row), e.Indent) }
		}
		return func(out []byte, row int) []byte { return append(out, values.Value(row)...) }
	case *array.Binary:
		return func(out []byte, row int) []byte { return appendHex(out, values.Value(row)) }
	case *array.Date32:
		return integers(values.Date32Values(), 0)
	case *array.Time64:
		return func(out []byte, row int) []byte {
			return appendScaled(out, int64(values.Value(row)), nanoDigits, scale)
		}
	case *array.Timestamp:
		return timestamps(values, scale)
	case *array.Struct:
		if t.Kind == types.KindTimestampTZ {
			return zonedTimestamps(values, scale)
		}
	case *array.MonthInterval:
		return func(out []byte, row int) []byte {
			return spell.AppendYearMonth(out, int32(values.Value(row)), t.From, t.To)
		}
	case *array.Duration:
		return func(out []byte, row int) []byte {
			return spell.AppendDayTime(out, int64(values.Value(row)), t.From, t.To)
		}
	}
	panic(fmt.Sprintf("a result for Snowflake holds %s as Arrow's %s", t, values.DataType()))
}

func (e Encoder) booleans(values *array.Boolean) speller {
	yes, no := "1", "0"
	if e.Words {
		yes, no = "true", "false"
	}
	return func(out []byte, row int) []byte {
		if values.Value(row) {
			return append(out, yes...)
		}
		return append(out, no...)
	}
}

// integers spells whole numbers, and the unscaled values of decimals that the warehouse has narrowed.
func integers[T ~int8 | ~int16 | ~int32 | ~int64](values []T, scale int) speller {
	if scale > 0 {
		return func(out []byte, row int) []byte { return appendScaled(out, int64(values[row]), scale, scale) }
	}
	return func(out []byte, row int) []byte { return strconv.AppendInt(out, int64(values[row]), 10) }
}

// appendReal writes the fewest digits that read back as the value.
func appendReal(out []byte, value float64) []byte {
	switch size := math.Abs(value); {
	case math.IsInf(value, 1):
		return append(out, "inf"...)
	case math.IsInf(value, -1):
		return append(out, "-inf"...)
	case size == 0 || size >= 1e-4 && size < 1e15:
		return strconv.AppendFloat(out, value, 'f', -1, 64)
	}
	return strconv.AppendFloat(out, value, 'e', -1, 64)
}

func appendHex(out, value []byte) []byte {
	const digits = "0123456789ABCDEF"
	for _, b := range value {
		out = append(out, digits[b>>4], digits[b&15])
	}
	return out
}

// appendScaled writes a number that is held with some digits after its point, and shown with scale of them.
func appendScaled(out []byte, value int64, digits, scale int) []byte {
	if scale < digits {
		value, digits = value/powersOfTen[digits-scale], scale
	}
	out = spell.AppendDecimal(out, value>>63, uint64(value), digits)
	return append(out, "000"[:scale-digits]...)
}

func timestamps(values *array.Timestamp, scale int) speller {
	const microDigits = 6
	return func(out []byte, row int) []byte {
		return appendScaled(out, int64(values.Value(row)), microDigits, scale)
	}
}

func zonedTimestamps(values *array.Struct, scale int) speller {
	instants, offsets := timestamps(values.Field(0).(*array.Timestamp), scale), values.Field(1).(*array.Int16)
	return func(out []byte, row int) []byte {
		return strconv.AppendInt(append(instants(out, row), ' '), int64(offsets.Value(row))+zoneBias, 10)
	}
}
