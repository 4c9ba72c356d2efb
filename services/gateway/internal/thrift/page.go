package thrift

import (
	"context"
	"errors"
	"io"
	"math"
	"sort"

	"tarn/internal/chunks"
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

// page reads the rows from first on, and gives the bookmark after them. The page points into the buffer, to which it appends.
func (o *operation) page(ctx context.Context, buffer *[]byte, last bookmark, first int64, size pageSize) (*tcli.TFetchResultsResp, bookmark, error) {
	layout, described, err := o.describe()
	if err != nil {
		return nil, last, err
	}
	source := chunks.Source{Replica: o.replica, Statement: o.statement}
	total, listed := o.statement.GetResult().GetRowCount(), o.statement.GetResult().GetChunks()
	first = min(first, total)
	p := &pager{rows: layout.NewBuilder(first), left: size, at: bookmark{First: first, Next: first}}
	index := sort.Search(len(listed), func(i int) bool { return listed[i].GetRowOffset()+listed[i].GetRowCount() > first })
	if o.sendsLinks(layout) {
		links, at := o.links(index)
		return &tcli.TFetchResultsResp{Status: succeeded(), HasMoreRows: new(at.Next < total), Results: links, ResultSetMetadata: described}, at, nil
	}
	for ; index < len(listed) && p.left.rows > 0; index++ {
		p.at.BatchRow, p.at.BatchOffset = listed[index].GetRowOffset(), 0
		if last.BatchRow > p.at.BatchRow && last.BatchRow <= first {
			p.at.BatchRow, p.at.BatchOffset = last.BatchRow, last.BatchOffset
		}
		start, part := len(*buffer), chunks.Part{Offset: p.at.BatchOffset, Rows: p.at.Next - p.at.BatchRow + p.left.rows}
		if *buffer, err = source.AppendPart(ctx, *buffer, index, part); err == nil {
			err = p.take((*buffer)[start:])
		}
		if err != nil {
			return nil, last, err
		}
	}
	// Python and JDBC need the metadata in every reply, whether they ask for it or not.
	return &tcli.TFetchResultsResp{Status: succeeded(), HasMoreRows: new(p.at.Next < total), Results: p.rows.RowSet(), ResultSetMetadata: described}, p.at, nil
}

// pager fills one page. It is full once no rows are left.
type pager struct {
	rows *rowset.Builder
	left pageSize
	at   bookmark
}

// take adds a chunk's rows until it ends or the page is full.
func (p *pager) take(chunk []byte) error {
	for p.left.rows > 0 {
		message, err := chunks.FirstMessage(chunk)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		chunk = chunk[len(message.Bytes):]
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
func (p *pager) add(message chunks.Message, from int64) error {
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
