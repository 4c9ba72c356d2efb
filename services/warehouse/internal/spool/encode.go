package spool

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"tarn/internal/narrow"
)

// encode writes batches of one schema as a whole stream.
func encode(out io.Writer, batches ...arrow.RecordBatch) error {
	stream := ipc.NewWriter(out, ipc.WithSchema(batches[0].Schema()))
	for _, batch := range batches {
		if err := stream.Write(batch); err != nil {
			return errors.Join(err, stream.Close())
		}
	}
	return stream.Close()
}

// joinNarrowly makes one batch of many, in which a column of decimals is one of integers if its values allow.
func joinNarrowly(batches []arrow.RecordBatch, rows int64) (_ arrow.RecordBatch, err error) {
	fields := slices.Clone(batches[0].Schema().Fields())
	columns := make([]arrow.Array, len(fields))
	for i := range fields {
		if fields[i].Type.ID() == arrow.DECIMAL128 {
			columns[i] = narrow.Decimals(partsOf[*array.Decimal128](batches, i))
		}
		if columns[i] != nil {
			fields[i].Type = columns[i].DataType()
		} else if columns[i], err = array.Concatenate(partsOf[arrow.Array](batches, i), memory.DefaultAllocator); err != nil {
			return nil, err
		}
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), columns, rows), nil
}

func partsOf[T arrow.Array](batches []arrow.RecordBatch, column int) []T {
	parts := make([]T, len(batches))
	for i, batch := range batches {
		parts[i] = batch.Column(column).(T)
	}
	return parts
}

// widen gives a narrowed chunk its result's schema again.
func widen(content []byte, schema *arrow.Schema) ([]byte, error) {
	stream, err := ipc.NewReader(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	defer stream.Release()
	batch, err := stream.Read()
	if err != nil {
		return nil, err
	}
	columns := make([]arrow.Array, batch.NumCols())
	for i, column := range batch.Columns() {
		columns[i] = narrow.ToDecimal(column, schema.Field(i).Type)
	}
	var out bytes.Buffer
	err = encode(&out, array.NewRecordBatch(schema, columns, batch.NumRows()))
	return out.Bytes(), err
}
