package rowset

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"tarn/internal/narrow"
	"tarn/internal/sql/snowflake/typename"
	"tarn/internal/sql/types"
)

// AppendArrow appends the rows as an IPC stream of one batch, in Snowflake's layout. There must be a row.
func (e Encoder) AppendArrow(out []byte, batches array.RecordReader) ([]byte, error) {
	columns, err := joinBatches(batches, len(e.Fields))
	if err != nil {
		return nil, err
	}
	fields := make([]arrow.Field, len(columns))
	for i, field := range e.Fields {
		name := typename.Of(field.Type)
		if fitted := e.Layout.fit(i, columns[i], field.Type); fitted != nil {
			columns[i] = fitted
		} else {
			columns[i] = e.convert(columns[i], field.Type, name.Scale)
		}
		fields[i] = describe(field.Name, columns[i].DataType(), name)
	}
	schema, stream := arrow.NewSchema(fields, nil), bytes.NewBuffer(out)
	writer := ipc.NewWriter(stream, ipc.WithSchema(schema))
	err = errors.Join(writer.Write(array.NewRecordBatch(schema, columns, int64(columns[0].Len()))), writer.Close())
	return stream.Bytes(), err
}

// joinBatches gives each column as one array, with no offset. Go's collector frees them.
func joinBatches(batches array.RecordReader, width int) (columns []arrow.Array, err error) {
	parts := make([][]arrow.Array, width)
	for batches.Next() {
		for i, part := range batches.RecordBatch().Columns() {
			part.Retain()
			parts[i] = append(parts[i], part)
		}
	}
	if err := batches.Err(); err != nil {
		return nil, err
	}
	columns = make([]arrow.Array, width)
	for i := range columns {
		if len(parts[i]) == 1 {
			columns[i] = parts[i][0]
		} else if columns[i], err = array.Concatenate(parts[i], memory.DefaultAllocator); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

var metadataKeys = []string{"logicalType", "precision", "scale", "charLength", "byteLength"}

func describe(column string, held arrow.DataType, name typename.Name) arrow.Field {
	byteLength := name.ByteLength
	if held.ID() == arrow.STRUCT {
		// Drivers tell the layouts of a timestamp apart by this.
		byteLength = 16
	}
	values := []string{logicalType(name), strconv.Itoa(name.Precision), strconv.Itoa(name.Scale), strconv.Itoa(name.Length), strconv.Itoa(byteLength)}
	return arrow.Field{Name: column, Type: held, Nullable: true, Metadata: arrow.NewMetadata(metadataKeys, values)}
}

func (e Encoder) convert(values arrow.Array, t types.Type, scale int) arrow.Array {
	switch values := values.(type) {
	case *array.Boolean, *array.Int8, *array.Float64, *array.Binary, *array.Date32:
		return values
	case *array.Int16, *array.Int32, *array.Int64:
		// Snowflake holds a NUMBER in the narrowest integers that a chunk's values fit. Pandas shows the width.
		return narrow.Integers(values)
	case *array.Decimal128:
		return narrowIfPossible(values)
	case *array.Float32:
		return withValues(values, arrow.PrimitiveTypes.Float64, converted[float64](values.Float32Values()))
	case *array.Time64:
		return scaledTimes(values, scale)
	case *array.Timestamp:
		return splitTimestamps(values, values, nil)
	case *array.Struct:
		if t.Kind == types.KindTimestampTZ {
			return splitTimestamps(values, values.Field(0).(*array.Timestamp), values.Field(1).(*array.Int16))
		}
	case *array.String:
		if t.Kind == types.KindString {
			return values
		}
	}
	return spelled(values, e.spellerOf(values, t))
}

func spelled(values arrow.Array, text speller) arrow.Array {
	texts := array.NewBinaryBuilder(memory.DefaultAllocator, arrow.BinaryTypes.String)
	texts.Reserve(values.Len())
	var scratch []byte
	for row := range values.Len() {
		if text == nil || values.IsNull(row) {
			texts.AppendNull()
			continue
		}
		scratch = text(scratch[:0], row)
		texts.Append(scratch)
	}
	return array.NewStringData(texts.NewArray().Data())
}
