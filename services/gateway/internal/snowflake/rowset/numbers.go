package rowset

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"tarn/internal/narrow"
	"tarn/internal/sql/snowflake/typename"
	"tarn/internal/sql/types"
)

type number interface {
	int8 | int16 | int32 | int64 | float32 | float64
}

// withValues makes an array that is NULL where like is.
func withValues[T number](like arrow.Array, held arrow.DataType, values []T) arrow.Array {
	buffers := []*memory.Buffer{like.Data().Buffers()[0], memory.NewBufferBytes(arrow.GetBytes(values))}
	return array.MakeFromData(array.NewData(held, len(values), buffers, nil, like.NullN(), 0))
}

func converted[To, From number](values []From) []To {
	out := make([]To, len(values))
	for i, value := range values {
		out[i] = To(value)
	}
	return out
}

// narrowIfPossible gives decimals as integers, unless one needs more than 64 bits.
func narrowIfPossible(values arrow.Array) arrow.Array {
	if decimals, ok := values.(*array.Decimal128); ok {
		if narrowed := narrow.Decimals([]*array.Decimal128{decimals}); narrowed != nil {
			return narrowed
		}
	}
	return values
}

func scaledTimes(values *array.Time64, scale int) arrow.Array {
	scaled := make([]int64, values.Len())
	for row, nanos := range values.Time64Values() {
		scaled[row] = int64(nanos) / powersOfTen[nanoDigits-scale]
	}
	return withValues(values, arrow.PrimitiveTypes.Int64, scaled)
}

var timestampParts = []arrow.Field{
	describe("epoch", arrow.PrimitiveTypes.Int64, typename.Of(types.BigInt)),
	describe("fraction", arrow.PrimitiveTypes.Int32, typename.Of(types.Int)),
	describe("timezone", arrow.PrimitiveTypes.Int32, typename.Of(types.Int)),
}

// splitTimestamps makes structs of seconds, nanoseconds and, if there are offsets, a time zone.
func splitTimestamps(like arrow.Array, instants *array.Timestamp, offsets *array.Int16) arrow.Array {
	seconds, nanos := make([]int64, like.Len()), make([]int32, like.Len())
	for row, micros := range instants.TimestampValues() {
		if like.IsValid(row) {
			seconds[row], nanos[row] = splitMicros(int64(micros))
		}
	}
	parts := []arrow.ArrayData{withValues(like, arrow.PrimitiveTypes.Int64, seconds).Data(), withValues(like, arrow.PrimitiveTypes.Int32, nanos).Data()}
	if offsets != nil {
		zones := converted[int32](offsets.Int16Values())
		for row := range zones {
			zones[row] += zoneBias
		}
		parts = append(parts, withValues(like, arrow.PrimitiveTypes.Int32, zones).Data())
	}
	held := arrow.StructOf(timestampParts[:len(parts)]...)
	return array.NewStructData(array.NewData(held, like.Len(), like.Data().Buffers()[:1], parts, like.NullN(), 0))
}
