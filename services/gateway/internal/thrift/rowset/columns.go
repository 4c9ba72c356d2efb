package rowset

import (
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"

	"tarn/internal/sql/types"
	"tarn/services/gateway/internal/thrift/tcli"
)

// emptyColumn chooses which of Thrift's columns holds a type. What has none of its own goes as text.
func emptyColumn(t types.Type) *tcli.TColumn {
	switch t.Kind {
	case types.KindBoolean:
		return &tcli.TColumn{BoolVal: &tcli.TBoolColumn{}}
	case types.KindTinyInt:
		return &tcli.TColumn{ByteVal: &tcli.TByteColumn{}}
	case types.KindSmallInt:
		return &tcli.TColumn{I16Val: &tcli.TI16Column{}}
	case types.KindInt:
		return &tcli.TColumn{I32Val: &tcli.TI32Column{}}
	case types.KindBigInt:
		return &tcli.TColumn{I64Val: &tcli.TI64Column{}}
	case types.KindFloat, types.KindDouble:
		return &tcli.TColumn{DoubleVal: &tcli.TDoubleColumn{}}
	case types.KindBinary:
		return &tcli.TColumn{BinaryVal: &tcli.TBinaryColumn{}}
	}
	return &tcli.TColumn{StringVal: &tcli.TStringColumn{}}
}

func (b *Builder) addToColumns(batch arrow.RecordBatch) {
	total := b.rows + int(batch.NumRows())
	for i, values := range batch.Columns() {
		nulls := b.addValues(b.set.Columns[i], values, b.columns[i].Type)
		*nulls = append(*nulls, make([]byte, int(bitutil.BytesForBits(int64(total)))-len(*nulls))...)
		for row := range values.Len() {
			if isNull(values, row) {
				bitutil.SetBit(*nulls, b.rows+row)
			}
		}
	}
	b.rows = total
}

// addValues gives the column's bitmap of NULLs, which it leaves to the caller.
func (l *Layout) addValues(to *tcli.TColumn, values arrow.Array, t types.Type) *[]byte {
	switch values := values.(type) {
	case *array.Boolean:
		to.BoolVal.Values = appendEach(to.BoolVal.Values, values, values.Value)
		return &to.BoolVal.Nulls
	case *array.Int8:
		to.ByteVal.Values = appendEach(to.ByteVal.Values, values, values.Value)
		return &to.ByteVal.Nulls
	case *array.Int16:
		to.I16Val.Values = appendEach(to.I16Val.Values, values, values.Value)
		return &to.I16Val.Nulls
	case *array.Int32:
		to.I32Val.Values = appendEach(to.I32Val.Values, values, values.Value)
		return &to.I32Val.Nulls
	case *array.Int64:
		to.I64Val.Values = appendEach(to.I64Val.Values, values, values.Value)
		return &to.I64Val.Nulls
	case *array.Float32:
		to.DoubleVal.Values = appendEach(to.DoubleVal.Values, values, func(row int) float64 { return widen(values.Value(row)) })
		return &to.DoubleVal.Nulls
	case *array.Float64:
		to.DoubleVal.Values = appendEach(to.DoubleVal.Values, values, values.Value)
		return &to.DoubleVal.Nulls
	case *array.Binary:
		to.BinaryVal.Values = appendEach(to.BinaryVal.Values, values, func(row int) []byte { return append([]byte{}, values.Value(row)...) })
		return &to.BinaryVal.Nulls
	}
	appendText := l.speller(values, t)
	var text []byte
	to.StringVal.Values = appendEach(to.StringVal.Values, values, func(row int) string {
		text = appendText(text[:0], row)
		return string(text)
	})
	return &to.StringVal.Nulls
}

// appendEach appends the zero value for a NULL, since Arrow may hold anything there.
func appendEach[T any](all []T, values arrow.Array, value func(row int) T) []T {
	first := len(all)
	all = append(all, make([]T, values.Len())...)
	for row := range values.Len() {
		if !isNull(values, row) {
			all[first+row] = value(row)
		}
	}
	return all
}

// widen goes by way of the text, as Spark does, so that the FLOAT 0.1 is not read as 0.10000000149.
func widen(value float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(value), 'g', -1, 32), 64)
	return wide
}
