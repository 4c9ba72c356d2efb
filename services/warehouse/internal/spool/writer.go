package spool

import (
	"bytes"
	"errors"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

const (
	// ChunkBytes is the most that the values of a chunk take, unless it is a single row.
	ChunkBytes = 4 << 20
	// mostArrays ends a chunk of tiny batches, which take far more memory than their values do.
	mostArrays = 1 << 15
	// worthNarrowing is the size past which a chunk is too large to ride in a driver's first answer.
	worthNarrowing = 512 << 10
)

// Limits bound a result. Bytes are those of the values, without Arrow's framing.
type Limits struct {
	Rows, Bytes int64
}

// Write returns one of these when it has left rows out. The rows before them are kept.
var (
	ErrRowLimit  = errors.New("the result has reached its row limit")
	ErrByteLimit = errors.New("the result has reached its byte limit")
)

// scratch has the buffers in which chunks are encoded.
var scratch = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Writer builds a result. It is for one goroutine.
type Writer struct {
	// Narrow, if set before the first row, stores each large chunk as Snowflake's drivers want it:
	// as one batch, with its decimals in the narrowest integers that hold them.
	Narrow bool

	// left is how much more the result may take.
	left Limits
	// result is nil once Finish has given it away.
	result *Result

	// pending has the rows of the next chunk, whose values take filled bytes.
	pending      []arrow.RecordBatch
	rows, filled int64
}

// NewWriter begins a result. The caller must call Abort when it is done.
func (s *Store) NewWriter(schema *arrow.Schema, limits Limits) *Writer {
	return &Writer{left: limits, result: &Result{store: s, schema: schema}}
}

// Write adds rows, as many as the limits allow. It keeps the batch for a time.
func (w *Writer) Write(batch arrow.RecordBatch) error {
	for from := int64(0); from < batch.NumRows(); {
		if w.left.Rows == 0 {
			return ErrRowLimit
		}
		allowed := rowsWithin(batch, from, min(batch.NumRows()-from, w.left.Rows), w.left.Bytes)
		if allowed == 0 {
			return ErrByteLimit
		}
		count := rowsWithin(batch, from, allowed, w.chunkBytes()-w.filled)
		if len(w.pending) > 0 && (count == 0 || int64(len(w.pending))*batch.NumCols() >= mostArrays) {
			if err := w.endChunk(); err != nil {
				return err
			}
			continue
		}
		count = max(count, 1)
		w.add(batch, from, count)
		from += count
	}
	return nil
}

// chunkBytes is smaller for Snowflake's drivers, which decode several chunks at once.
// Then, too, most of a short result is narrowed while DuckDB is still reading the rest.
func (w *Writer) chunkBytes() int64 {
	if w.Narrow {
		return ChunkBytes / 2
	}
	return ChunkBytes
}

func (w *Writer) add(batch arrow.RecordBatch, from, count int64) {
	size := rowBytes(batch, from, count)
	w.filled += size
	w.rows += count
	w.left.Bytes -= size
	w.left.Rows -= count
	if count < batch.NumRows() {
		batch = batch.NewSlice(from, from+count)
	}
	w.pending = append(w.pending, array.NewRecordBatch(w.result.schema, batch.Columns(), count))
}

func (w *Writer) endChunk() error {
	batches, rows, filled := w.pending, w.rows, w.filled
	w.pending, w.rows, w.filled = nil, 0, 0
	narrowed := w.Narrow && filled > worthNarrowing
	if narrowed {
		joined, err := joinNarrowly(batches, rows)
		if err != nil {
			return err
		}
		batches = []arrow.RecordBatch{joined}
	}
	out := scratch.Get().(*bytes.Buffer)
	if filled <= ChunkBytes { // The buffer for a huge row is not worth keeping.
		defer scratch.Put(out)
	}
	out.Reset()
	out.Grow(int(filled + filled/8))
	if err := encode(out, batches...); err != nil {
		return err
	}
	return w.result.add(out.Bytes(), rows, narrowed)
}

// Finish gives the result, which the caller must discard in time.
func (w *Writer) Finish() (*Result, error) {
	if len(w.pending) > 0 {
		if err := w.endChunk(); err != nil {
			return nil, err
		}
	}
	result := w.result
	w.result = nil
	if result.held >= worthMoving {
		result.store.markMovable(result)
	}
	return result, nil
}

// Abort removes what was written. It does nothing once Finish has succeeded.
func (w *Writer) Abort() error {
	result := w.result
	if w.result = nil; result == nil {
		return nil
	}
	return result.Discard()
}
