// Package narrow holds a column of numbers in the narrowest integers that its values fit, and widens it again.
//
// Every whole number of Snowflake's is a DECIMAL(38, 0), which takes 16 bytes in Arrow and seldom needs more
// than four. A narrowed decimal is its unscaled value. An array of integers that is given must have no offset.
package narrow

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

type integer interface {
	int8 | int16 | int32 | int64
}

// Decimals joins the parts of a column as integers. It gives nil if a value needs more than 64 bits.
func Decimals(parts []*array.Decimal128) arrow.Array {
	var used uint64
	for _, part := range parts {
		bits, fits := bitsUsed(part)
		if !fits {
			return nil
		}
		used |= bits
	}
	switch {
	case used <= math.MaxInt8:
		return lowBits[int8](parts)
	case used <= math.MaxInt16:
		return lowBits[int16](parts)
	case used <= math.MaxInt32:
		return lowBits[int32](parts)
	}
	return lowBits[int64](parts)
}

// bitsUsed gives the bits in which any value differs from its sign, and whether all values fit in 64.
func bitsUsed(values *array.Decimal128) (used uint64, fits bool) {
	var excess int64
	hasNulls := values.NullN() > 0
	for row, value := range values.Values() {
		if hasNulls && values.IsNull(row) {
			continue
		}
		low := int64(value.LowBits())
		used |= uint64(low ^ low>>63)
		excess |= value.HighBits() ^ low>>63
	}
	return used, excess == 0
}

func lowBits[T integer](parts []*array.Decimal128) arrow.Array {
	var rows, nulls int
	for _, part := range parts {
		rows, nulls = rows+part.Len(), nulls+part.NullN()
	}
	values := make([]T, rows)
	rest := values
	for _, part := range parts {
		for row, value := range part.Values() {
			rest[row] = T(value.LowBits())
		}
		rest = rest[part.Len():]
	}
	var validity *memory.Buffer
	if nulls > 0 {
		validity = joinValidity(parts, rows)
	}
	return build(arrow.GetDataType[T](), rows, validity, nulls, arrow.GetBytes(values))
}

func joinValidity(parts []*array.Decimal128, rows int) *memory.Buffer {
	bitmap, at := make([]byte, bitutil.BytesForBits(int64(rows))), 0
	for _, part := range parts {
		if part.NullN() == 0 {
			bitutil.SetBitsTo(bitmap, int64(at), int64(part.Len()), true)
		} else {
			bitutil.CopyBitmap(part.NullBitmapBytes(), part.Data().Offset(), part.Len(), bitmap, at)
		}
		at += part.Len()
	}
	return memory.NewBufferBytes(bitmap)
}

// Integers narrows a column of integers. It gives any other column as it is.
func Integers(values arrow.Array) arrow.Array {
	switch values := values.(type) {
	case *array.Int16:
		return narrowed(values, values.Int16Values())
	case *array.Int32:
		return narrowed(values, values.Int32Values())
	case *array.Int64:
		return narrowed(values, values.Int64Values())
	}
	return values
}

func narrowed[T integer](like arrow.Array, values []T) arrow.Array {
	var used T
	hasNulls := like.NullN() > 0
	for row, value := range values {
		if !hasNulls || like.IsValid(row) {
			used |= max(value, ^value)
		}
	}
	switch used := int64(used); {
	case used <= math.MaxInt8:
		return converted[int8](like, values)
	case used <= math.MaxInt16:
		return converted[int16](like, values)
	case used <= math.MaxInt32:
		return converted[int32](like, values)
	}
	return like
}

// ToInt64 widens a column of integers. It gives any other column as it is.
func ToInt64(values arrow.Array) arrow.Array {
	switch values := values.(type) {
	case *array.Int8:
		return converted[int64](values, values.Int8Values())
	case *array.Int16:
		return converted[int64](values, values.Int16Values())
	case *array.Int32:
		return converted[int64](values, values.Int32Values())
	}
	return values
}

// ToDecimal undoes Decimals. It gives a column that was not narrowed as it is.
func ToDecimal(values arrow.Array, held arrow.DataType) arrow.Array {
	unscaled, narrowed := ToInt64(values).(*array.Int64)
	if !narrowed || held.ID() != arrow.DECIMAL128 {
		return values
	}
	wide := make([]decimal128.Num, values.Len())
	for row, value := range unscaled.Int64Values() {
		wide[row] = decimal128.FromI64(value)
	}
	return build(held, len(wide), values.Data().Buffers()[0], values.NullN(), arrow.GetBytes(wide))
}

func converted[To, From integer](like arrow.Array, values []From) arrow.Array {
	held := arrow.GetDataType[To]()
	if held.ID() == like.DataType().ID() {
		return like
	}
	out := make([]To, len(values))
	for i, value := range values {
		out[i] = To(value)
	}
	return build(held, len(out), like.Data().Buffers()[0], like.NullN(), arrow.GetBytes(out))
}

func build(held arrow.DataType, rows int, validity *memory.Buffer, nulls int, values []byte) arrow.Array {
	return array.MakeFromData(array.NewData(held, rows, []*memory.Buffer{validity, memory.NewBufferBytes(values)}, nil, nulls, 0))
}
