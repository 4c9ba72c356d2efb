package rowset

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"tarn/internal/chunks"
	"tarn/services/gateway/internal/thrift/tcli"
)

// Builder collects the rows of one reply.
type Builder struct {
	*Layout
	set      *tcli.TRowSet
	rows     int
	converts bool
	// decoder, once it is needed, reads from undecoded.
	decoder   *ipc.Reader
	undecoded bytes.Buffer
}

// NewBuilder begins a row set whose first row has that number in the result.
func (l *Layout) NewBuilder(firstRow int64) *Builder {
	b := &Builder{Layout: l, set: &tcli.TRowSet{StartRowOffset: firstRow}, converts: l.Converts()}
	if l.format.Arrow {
		b.set.ArrowBatches = []*tcli.TSparkArrowBatch{} // Drivers need the list even if it is empty.
		return b
	}
	for _, column := range l.columns {
		b.set.Columns = append(b.set.Columns, emptyColumn(column.Type))
	}
	return b
}

// Add adds the rows of a stored record batch from one position up to another.
func (b *Builder) Add(message chunks.Message, from, to int64) error {
	if !b.converts && to-from == message.Rows {
		b.addBatch(message.Bytes, message.Rows)
		return nil
	}
	whole, err := b.decode(message)
	if err != nil {
		return err
	}
	batch := whole.NewSlice(from, to)
	defer batch.Release()
	if !b.format.Arrow {
		b.addToColumns(batch)
		return nil
	}
	encoded, err := encodeBatch(b.convert(batch))
	b.addBatch(encoded, to-from)
	return err
}

// RowSet gives what was added.
func (b *Builder) RowSet() *tcli.TRowSet { return b.set }

func (b *Builder) addBatch(encoded []byte, rows int64) {
	b.set.ArrowBatches = append(b.set.ArrowBatches, &tcli.TSparkArrowBatch{Batch: encoded, RowCount: rows})
}

// decode gives a batch that is valid until the next call.
func (b *Builder) decode(message chunks.Message) (arrow.RecordBatch, error) {
	if b.decoder == nil {
		schema, err := encodeSchema(b.stored)
		if err != nil {
			return nil, err
		}
		b.undecoded.Write(schema)
		if b.decoder, err = ipc.NewReader(&b.undecoded); err != nil {
			return nil, err
		}
	}
	b.undecoded = *bytes.NewBuffer(message.Bytes)
	return b.decoder.Read()
}
