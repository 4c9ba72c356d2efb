package statements

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/gin-gonic/gin"

	"tarn/internal/chunks"
	"tarn/internal/fault"
	"tarn/internal/sql/arrowschema"
	"tarn/internal/sql/types"
	"tarn/services/gateway/internal/databricks/statements/cells"
)

// fileFormat is a way to save a whole result.
type fileFormat struct {
	extension, contentType string
	write                  func(io.Writer, []types.Field, array.RecordReader) error
}

var fileFormats = map[string]fileFormat{
	"csv":       {".csv", contentTypes[csvFormat], cells.SaveSpreadsheet},
	"csv-exact": {".csv", contentTypes[csvFormat], cells.SaveCSV},
	"json":      {".json", jsonType, cells.SaveJSON},
	"parquet":   {".parquet", "application/vnd.apache.parquet", cells.SaveParquet},
}

// save streams the whole of a result as one file.
func (a api) save(c *gin.Context) (any, error) {
	formatName, err := choose("format", c.Query("format"), "csv", "csv-exact", "json", "parquet")
	if err != nil {
		return nil, err
	}
	replica, statement, err := a.fetch(c)
	if err != nil {
		return nil, err
	}
	if err := needResult(statement); err != nil {
		return nil, err
	}
	found, err := newResult(c.Request, replica, statement)
	if err != nil {
		return nil, err
	}
	if len(found.columns) == 0 {
		return nil, fault.Invalidf("The statement %s gave no columns, so there is nothing to download.", statement.GetId())
	}
	return nil, found.sendFile(c, cmp.Or(c.Query("name"), "result"), fileFormats[formatName])
}

func (r *result) sendFile(c *gin.Context, name string, format fileFormat) error {
	batches := array.ReaderFromIter(arrowschema.Of(r.columns), r.eachBatch)
	defer batches.Release()
	c.Header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + format.extension}))
	out := newResponse(c, format.contentType)
	err := format.write(out, r.columns, batches)
	switch {
	case err == nil:
		return out.finish()
	case c.Writer.Written():
		// Break the connection, or the client would take the part that it has for the whole file.
		_ = http.NewResponseController(c.Writer).SetWriteDeadline(time.Now())
	default:
		c.Header("Content-Disposition", "")
	}
	return err
}

// eachBatch yields the rows of every chunk. Whoever takes a batch releases it.
func (r *result) eachBatch(yield func(arrow.RecordBatch, error) bool) {
	for index := range r.chunks {
		more, err := r.eachBatchOf(index, yield)
		if err != nil {
			yield(nil, err)
		}
		if !more {
			return
		}
	}
}

func (r *result) eachBatchOf(index int, yield func(arrow.RecordBatch, error) bool) (more bool, err error) {
	// The chunk gets memory of its own, since a writer may keep its batches.
	stream, err := r.source().Append(r.request.Context(), nil, index)
	if err != nil {
		return false, err
	}
	batches, err := chunks.Batches(stream)
	if err != nil {
		return false, err
	}
	defer batches.Release()
	for batches.Next() {
		batch := batches.RecordBatch()
		batch.Retain()
		if !yield(batch, nil) {
			return false, nil
		}
	}
	return batches.Err() == nil, batches.Err()
}
