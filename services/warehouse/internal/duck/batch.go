package duck

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"tarn/internal/sql/arrowschema"
	"tarn/internal/sql/types"
)

// Batch builds a result from Go values: nil, or the string, bool, int16, int32, int64, float64, decimal128.Num, time.Time,
// []string or map[string]string that the column's type calls for. Any other value is a bug, and panics.
func Batch(columns []types.Field, rows [][]any) arrow.RecordBatch {
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrowschema.Of(columns))
	defer builder.Release()
	for _, row := range rows {
		for i := range columns {
			appendValue(builder.Field(i), row[i])
		}
	}
	return builder.NewRecordBatch()
}

func appendValue(builder array.Builder, value any) {
	switch value := value.(type) {
	case nil:
		builder.AppendNull()
	case string:
		builder.(*array.StringBuilder).Append(value)
	case bool:
		builder.(*array.BooleanBuilder).Append(value)
	case int16:
		builder.(*array.Int16Builder).Append(value)
	case int32:
		builder.(*array.Int32Builder).Append(value)
	case int64:
		builder.(*array.Int64Builder).Append(value)
	case float64:
		builder.(*array.Float64Builder).Append(value)
	case decimal128.Num:
		builder.(*array.Decimal128Builder).Append(value)
	case []any:
		fields := builder.(*array.StructBuilder)
		fields.Append(true)
		for i, field := range value {
			appendValue(fields.FieldBuilder(i), field)
		}
	case time.Time:
		builder.(*array.TimestampBuilder).Append(arrow.Timestamp(value.UnixMicro()))
	case []string:
		list := builder.(*array.ListBuilder)
		list.Append(true)
		for _, element := range value {
			appendValue(list.ValueBuilder(), element)
		}
	case map[string]string:
		entries := builder.(*array.MapBuilder)
		entries.Append(true)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			appendValue(entries.KeyBuilder(), key)
			appendValue(entries.ItemBuilder(), value[key])
		}
	default:
		panic(fmt.Sprintf("duck.Batch cannot hold a %T", value))
	}
}
