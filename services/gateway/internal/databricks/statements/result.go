package statements

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"

	"tarn/internal/chunks"
	"tarn/internal/replicas"
	"tarn/internal/sql/types"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/databricks/rest"
	"tarn/services/gateway/internal/databricks/statements/cells"
)

// chunkTimeout bounds the transfer of one chunk from the warehouse.
const chunkTimeout = 15 * time.Minute

// result is the result of a statement that has succeeded, as one request sees it.
type result struct {
	presentation
	request   *http.Request
	replica   replicas.Client
	statement *warehousev1.Statement
	columns   []types.Field
	chunks    []*warehousev1.Chunk
	sizes     map[int]int64 // of the chunks that have been measured
	// allLinks puts the links of the later chunks in a reply too. Given them one at a time,
	// Node's driver sometimes ends before the last chunk, and reports no error.
	allLinks bool
	// joined presents all chunks as one, since Python's connector reads only the first of an inline result, and reports no error.
	joined bool
}

func newResult(request *http.Request, replica replicas.Client, statement *warehousev1.Statement) (*result, error) {
	r := &result{
		presentation: presentationOf(statement), request: request, replica: replica,
		statement: statement, chunks: statement.GetResult().GetChunks(), sizes: map[int]int64{},
	}
	if r.disposition == eitherWay && (len(r.chunks) > 1 || len(r.chunks) == 1 && r.chunks[0].GetByteCount() > maxInline) {
		r.disposition, r.allLinks = externalLinks, r.format == arrowStream
	} else if r.disposition == eitherWay && r.format == jsonArray {
		r.disposition = inline
	}
	if r.joined = r.disposition == inline && len(r.chunks) > 1 && rest.FromPythonConnector(request); r.joined {
		r.chunks = []*warehousev1.Chunk{{RowCount: statement.GetResult().GetRowCount()}}
	}
	return r, json.Unmarshal([]byte(statement.GetResult().GetColumnsJson()), &r.columns)
}

// place tells where a chunk lies, and which one follows.
type place struct {
	chunkInfo
	NextIndex int    `json:"next_chunk_index,omitempty"`
	NextLink  string `json:"next_chunk_internal_link,omitempty"`
}

func (r *result) place(index int) place {
	at := place{chunkInfo: r.chunkInfo(index)}
	if next := index + 1; next < len(r.chunks) {
		at.NextIndex, at.NextLink = next, fmt.Sprintf("%s/%s/result/chunks/%d", apiPath, r.statement.GetId(), next)
	}
	return at
}

// writeData writes the API's ResultData for a chunk: its rows, or a link to them.
func (r *result) writeData(w io.Writer, index int) error {
	switch r.disposition {
	case inline:
		return writeJSONWith(w, r.place(index), "data_array", func() error { return r.writeRows(w, index) })
	case eitherWay:
		return writeJSONWith(w, r.place(index), "attachment", func() error { return r.writeAttachment(w, index) })
	}
	end := index + 1
	if r.allLinks {
		end = len(r.chunks)
	}
	var links []externalLink
	for ; index < end; index++ {
		size, err := r.size(index)
		if err != nil {
			return err
		}
		at := r.place(index)
		at.ByteCount = size
		links = append(links, r.link(at))
	}
	return writeJSON(w, map[string][]externalLink{"external_links": links})
}

// writeAttachment writes what a link would lead to, as a JSON string in base64.
func (r *result) writeAttachment(w io.Writer, index int) error {
	var rows bytes.Buffer
	if err := r.writeRows(&rows, index); err != nil {
		return err
	}
	_, err := io.WriteString(w, `"`+base64.StdEncoding.EncodeToString(rows.Bytes())+`"`)
	return err
}

// writeRows writes a chunk in the format that was asked for.
func (r *result) writeRows(w io.Writer, index int) error {
	ctx, cancel := context.WithTimeout(r.request.Context(), chunkTimeout)
	defer cancel()
	if r.format == arrowStream {
		return r.source().Use(ctx, index, func(stream []byte) error {
			_, err := w.Write(stream)
			return err
		})
	}
	return r.source().UseBatches(ctx, index, func(batches array.RecordReader) error {
		if r.format == csvFormat {
			return cells.WriteCSV(w, r.columns, batches, index == 0)
		}
		return cells.WriteJSON(w, r.columns, batches)
	})
}

func (r *result) source() chunks.Source {
	return chunks.Source{Replica: r.replica, Statement: r.statement, Joined: r.joined}
}

// size is the number of bytes that writeRows writes.
func (r *result) size(index int) (int64, error) {
	if r.format == arrowStream {
		return r.chunks[index].GetByteCount(), nil
	}
	if _, measured := r.sizes[index]; !measured {
		var size byteCounter
		if err := r.writeRows(&size, index); err != nil {
			return 0, err
		}
		r.sizes[index] = int64(size)
	}
	return r.sizes[index], nil
}

type byteCounter int64

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}
