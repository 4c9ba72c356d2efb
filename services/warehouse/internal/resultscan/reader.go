package resultscan

import (
	"bytes"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"tarn/services/warehouse/internal/spool"
)

// reader is one pass over a result. It keeps no file open, since DuckDB may abandon it.
type reader struct {
	rows      *spool.Result
	wanted    []bool
	nextChunk int
	batches   *ipc.Reader
}

func (r *reader) next() (arrow.RecordBatch, error) {
	for r.batches == nil || !r.batches.Next() {
		if r.batches != nil && r.batches.Err() != nil {
			return nil, r.batches.Err()
		}
		if r.nextChunk == len(r.rows.Chunks) {
			return nil, io.EOF
		}
		if err := r.loadChunk(); err != nil {
			return nil, err
		}
	}
	return r.project(r.batches.RecordBatch()), nil
}

func (r *reader) loadChunk() error {
	content, err := r.rows.Read(r.nextChunk)
	if err != nil {
		return err
	}
	r.nextChunk++
	r.batches, err = ipc.NewReader(bytes.NewReader(content))
	return err
}

func (r *reader) project(batch arrow.RecordBatch) arrow.RecordBatch {
	var fields []arrow.Field
	var columns []arrow.Array
	for i, wanted := range r.wanted {
		if wanted {
			fields, columns = append(fields, batch.Schema().Field(i)), append(columns, batch.Column(i))
		}
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), columns, batch.NumRows())
}
