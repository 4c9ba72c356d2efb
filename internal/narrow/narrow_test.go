package narrow

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

var number = &arrow.Decimal128Type{Precision: 38}

// around hides a value among small ones, and among NULLs whose memory holds a huge one.
func around(value decimal128.Num, random *rand.Rand) *array.Decimal128 {
	values, valid := make([]decimal128.Num, 40), make([]bool, 40)
	for i := range values {
		values[i] = decimal128.New(1<<40, 0)
		if valid[i] = random.IntN(4) > 0; valid[i] {
			values[i] = decimal128.FromI64(random.Int64N(200) - 100)
		}
	}
	at := random.IntN(len(values))
	values[at], valid[at] = value, true
	builder := array.NewDecimal128Builder(memory.DefaultAllocator, number)
	builder.AppendValues(values, valid)
	return builder.NewDecimal128Array()
}

func cut(whole *array.Decimal128, random *rand.Rand) (parts []*array.Decimal128) {
	for from := 0; from < whole.Len(); {
		to := min(from+random.IntN(12), whole.Len())
		parts, from = append(parts, array.NewSlice(whole, int64(from), int64(to)).(*array.Decimal128)), to
	}
	return parts
}

func TestEachBoundaryGetsItsWidthAndComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for value, want := range map[int64]arrow.Type{
		math.MaxInt8: arrow.INT8, math.MaxInt8 + 1: arrow.INT16, math.MaxInt16: arrow.INT16, math.MaxInt16 + 1: arrow.INT32,
		math.MaxInt32: arrow.INT32, math.MaxInt32 + 1: arrow.INT64, math.MaxInt64: arrow.INT64,
	} {
		for _, signed := range []int64{value, -value - 1} {
			whole := around(decimal128.FromI64(signed), random)
			narrowed := Decimals(cut(whole, random))
			if narrowed.DataType().ID() != want || !array.Equal(ToDecimal(narrowed, number), whole) {
				t.Errorf("%d: got %s %s", signed, narrowed.DataType(), narrowed)
			}
			if again := Integers(ToInt64(narrowed)); !array.Equal(again, narrowed) {
				t.Errorf("%d from 64 bits: got %s %s", signed, again.DataType(), again)
			}
		}
	}
}

func TestWideDecimalsAreLeftAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, value := range []decimal128.Num{decimal128.New(0, 1<<63), decimal128.New(-1, 1<<63-1), decimal128.New(1, 0)} {
		whole := around(value, random)
		if narrowed := Decimals(cut(whole, random)); narrowed != nil || ToDecimal(whole, number) != arrow.Array(whole) {
			t.Errorf("%s: got %s", value.BigInt(), narrowed)
		}
	}
}
