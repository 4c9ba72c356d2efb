package thrift

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"sort"

	"tarn/internal/frames"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/thrift/rowset"
	"tarn/services/gateway/internal/thrift/tcli"
)

// maxPageBytes bounds the memory of one reply, whatever a driver asks for.
const maxPageBytes = 16 << 20

// pageSize is the most that a reply holds, though it always has one row. Bytes are those of the rows as they are stored.
type pageSize struct{ rows, bytes int64 }

// sizeOf takes a limit that is not positive as none.
func sizeOf(maxRows, maxBytes int64) pageSize {
	size := pageSize{rows: math.MaxInt32, bytes: maxPageBytes}
	if maxRows > 0 {
		size.rows = min(size.rows, maxRows)
	}
	if maxBytes > 0 {
		size.bytes = min(size.bytes, maxBytes)
	}
	return size
}

// page reads the rows from first on, and gives the bookmark after them.
func (o *operation) page(ctx context.Context, last bookmark, first int64, size pageSize) (*tcli.TFetchResultsResp, bookmark, error) {
	layout, described, err := o.describe()
	if err != nil {
		return nil, last, err
	}
	ctx, stopReading := context.WithCancel(ctx)
	defer stopReading()
	total, chunks := o.statement.GetResult().GetRowCount(), o.statement.GetResult().GetChunks()
	first = min(first, total)
	p := &pager{rows: layout.NewBuilder(first), left: size, at: bookmark{First: first, Next: first}}
	index := sort.Search(len(chunks), func(i int) bool { return chunks[i].GetRowOffset()+chunks[i].GetRowCount() > first })
	for ; index < len(chunks) && p.left.rows > 0; index++ {
		p.at.BatchRow, p.at.BatchOffset = chunks[index].GetRowOffset(), 0
		if last.BatchRow > p.at.BatchRow && last.BatchRow <= first {
			p.at.BatchRow, p.at.BatchOffset = last.BatchRow, last.BatchOffset
		}
		chunk, err := o.openChunk(ctx, index, p.at.BatchOffset)
		if err == nil {
			err = p.take(chunk)
		}
		if err != nil {
			return nil, last, err
		}
	}
	// Python and JDBC need the metadata in every reply, whether they ask for it or not.
	return &tcli.TFetchResultsResp{Status: succeeded(), HasMoreRows: new(p.at.Next < total), Results: p.rows.RowSet(), ResultSetMetadata: described}, p.at, nil
}

// openChunk gives a chunk's Arrow stream from an offset on. It lasts until ctx ends.
func (o *operation) openChunk(ctx context.Context, index int, offset int64) (io.Reader, error) {
	if only := o.statement.GetOnlyChunk(); len(only) > 0 {
		return bytes.NewReader(only[offset:]), nil
	}
	stream, err := o.replica.ReadChunk(ctx, &warehousev1.ReadChunkRequest{Id: o.statement.GetId(), Index: int32(index), Offset: offset})
	if err != nil {
		return nil, err
	}
	return frames.NewReader(func() ([]byte, error) {
		reply, err := stream.Recv()
		return reply.GetFrame(), err
	}), nil
}

// pager fills one page. It is full once no rows are left.
type pager struct {
	rows *rowset.Builder
	left pageSize
	at   bookmark
}

// take adds a chunk's rows until it ends or the page is full.
func (p *pager) take(chunk io.Reader) error {
	for p.left.rows > 0 {
		message, err := rowset.ReadMessage(chunk)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if from := p.at.Next - p.at.BatchRow; from < message.Rows {
			if err := p.add(message, from); err != nil {
				return err
			}
		}
		if p.at.Next >= p.at.BatchRow+message.Rows {
			p.at.BatchRow += message.Rows
			p.at.BatchOffset += int64(len(message.Bytes))
		}
	}
	return nil
}

// add takes as many of a batch's rows as fit, reckoning them all to be of one size.
func (p *pager) add(message rowset.Message, from int64) error {
	rowBytes := int64(len(message.Bytes))/message.Rows + 1
	count := min(message.Rows-from, p.left.rows, p.left.bytes/rowBytes)
	if p.at.Next == p.at.First {
		count = max(count, 1)
	}
	p.at.Next += count
	p.left = pageSize{rows: p.left.rows - count, bytes: max(p.left.bytes-count*rowBytes, 0)}
	if from+count < message.Rows {
		p.left.rows = 0
	}
	if count == 0 {
		return nil
	}
	return p.rows.Add(message, from, from+count)
}
