// Package chunks reads the chunks of a result from the warehouse replica that holds it.
//
// A chunk is read whole, into memory that is used again, and its batches point into that memory.
package chunks

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/array"
	"google.golang.org/grpc"

	warehousev1 "tarn/proto/tarn/warehouse/v1"
)

// largestKept is the largest buffer worth keeping. Only a huge row needs more.
const largestKept = 32 << 20

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Borrow lends an empty buffer. If the caller grows it, the next borrower has the benefit.
func Borrow() *[]byte { return buffers.Get().(*[]byte) }

// Return takes a buffer back. Nothing may point into it any longer.
func Return(buffer *[]byte) {
	if *buffer = (*buffer)[:0]; cap(*buffer) <= largestKept {
		buffers.Put(buffer)
	}
}

// Source is the result of a statement that has succeeded.
type Source struct {
	Replica   warehousev1.StatementServiceClient
	Statement *warehousev1.Statement
	// AsStored is as in ReadChunkRequest.
	AsStored bool
	// Joined makes all the rows one chunk. It does not go with AsStored.
	Joined bool
}

// Append appends a chunk, which is a whole Arrow IPC stream.
func (s Source) Append(ctx context.Context, out []byte, index int) ([]byte, error) {
	if s.Joined {
		return s.appendAll(ctx, out)
	}
	return s.AppendPart(ctx, out, index, Part{})
}

// appendAll leaves out the end of each stream and the schema of the next.
func (s Source) appendAll(ctx context.Context, out []byte) (_ []byte, err error) {
	for index := range s.Statement.GetResult().GetChunks() {
		start := len(out)
		if out, err = s.AppendPart(ctx, out, index, Part{}); err != nil {
			return out, err
		}
		schema, err := FirstMessage(out[start:])
		if err != nil {
			return out, err
		}
		if index > 0 {
			out = slices.Delete(out, start-prefixBytes, start+len(schema.Bytes))
		}
	}
	return out, nil
}

// Part is some of a chunk's messages, as in ReadChunkRequest. It may turn out to be more of them.
type Part struct{ Offset, Rows int64 }

// AppendPart appends a part of a chunk.
func (s Source) AppendPart(ctx context.Context, out []byte, index int, part Part) ([]byte, error) {
	if only := s.Statement.GetOnlyChunk(); len(only) > 0 && index == 0 {
		return append(out, only[part.Offset:]...), nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	request := &warehousev1.ReadChunkRequest{Id: s.Statement.GetId(), Index: int32(index), Offset: part.Offset, Rows: part.Rows, AsStored: s.AsStored}
	stream, err := s.Replica.ReadChunk(ctx, request, grpc.ForceCodecV2(newFrameCodec()))
	if listed := s.Statement.GetResult().GetChunks(); err == nil && index < len(listed) {
		out = slices.Grow(out, int(listed[index].GetByteCount()-part.Offset))
	}
	for err == nil {
		err = stream.RecvMsg((*joinedFrames)(&out))
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return out, err
}

// Use passes a chunk to use, which must keep nothing of it.
func (s Source) Use(ctx context.Context, index int, use func(stream []byte) error) (err error) {
	buffer := Borrow()
	defer Return(buffer)
	if *buffer, err = s.Append(ctx, *buffer, index); err != nil {
		return err
	}
	return use(*buffer)
}

// UseBatches passes a chunk's batches to use, which must keep nothing of them, not even a string.
func (s Source) UseBatches(ctx context.Context, index int, use func(array.RecordReader) error) error {
	return s.Use(ctx, index, func(stream []byte) error {
		batches, err := Batches(stream)
		if err != nil {
			return err
		}
		defer batches.Release()
		return use(batches)
	})
}
