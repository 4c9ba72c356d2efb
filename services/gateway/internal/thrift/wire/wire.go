// Package wire reads a call and writes its reply, in Thrift's strict binary protocol.
//
// Reading takes memory in proportion to the bytes that came, never to the sizes that they claim.
package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"unicode/utf8"

	"github.com/apache/thrift/lib/go/thrift"
)

const (
	// MaxCall is the most bytes in a call: 16 MiB of SQL, and as much again for its parameters.
	MaxCall = 32 << 20
	// maxElements bounds all the lists and maps of a call together, since an element of one byte may take a hundred.
	maxElements = 1 << 18
	maxDepth    = 64

	requestField, responseField = 1, 0
	// A binary of at least this size is sent from where it lies.
	sharedBytes = 4 << 10
)

// Call is a message whose header has been read.
type Call struct {
	Name     string
	sequence int32
	in       *reader
}

// ReadCall reads a message's header. With an error it still gives a Call, by which to refuse it.
func ReadCall(ctx context.Context, message []byte) (*Call, error) {
	unread := &thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(message)}
	config := &thrift.TConfiguration{MaxMessageSize: MaxCall, TBinaryStrictRead: new(true)}
	call := &Call{in: &reader{TProtocol: thrift.NewTBinaryProtocolConf(unread, config), unread: unread}}
	name, kind, sequence, err := call.in.ReadMessageBegin(ctx)
	if err != nil {
		return call, explain(err)
	}
	call.Name, call.sequence = name, sequence
	if kind != thrift.CALL {
		return call, fmt.Errorf("its type is %d, which is not that of a call", kind)
	}
	return call, nil
}

// Read reads the rest of the message, which must have the request.
func (c *Call) Read(ctx context.Context, request thrift.TStruct) error {
	for found := false; ; {
		_, kind, id, err := c.in.ReadFieldBegin(ctx)
		switch {
		case err != nil:
		case kind == thrift.STOP && !found:
			return errors.New("it has no request")
		case kind == thrift.STOP && c.in.unread.Len() > 0:
			return fmt.Errorf("%d bytes follow its end", c.in.unread.Len())
		case kind == thrift.STOP:
			return nil
		case kind == thrift.STRUCT && id == requestField:
			found, err = true, request.Read(ctx, c.in)
		default:
			err = c.in.Skip(ctx, kind)
		}
		if err != nil {
			return explain(err)
		}
	}
}

// explain gives the cause of an error, without the path through the structs to it.
func explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is cut short")
	}
	for cause := err; cause != nil; cause = errors.Unwrap(cause) {
		err = cause
	}
	return err
}

// Reply encodes the response.
func (c *Call) Reply(ctx context.Context, response thrift.TStruct) (net.Buffers, error) {
	out := newWriter()
	err := errors.Join(
		out.WriteMessageBegin(ctx, c.Name, thrift.REPLY, c.sequence),
		out.WriteFieldBegin(ctx, "", thrift.STRUCT, responseField),
		response.Write(ctx, out),
		out.WriteFieldStop(ctx),
	)
	return out.finish(), err
}

// Refuse encodes an exception, for a call that has no response. The kind is one of Thrift's, such as UNKNOWN_METHOD.
func (c *Call) Refuse(ctx context.Context, kind int32, message string) net.Buffers {
	out := newWriter()
	// A write to memory cannot fail.
	_ = out.WriteMessageBegin(ctx, c.Name, thrift.EXCEPTION, c.sequence)
	_ = thrift.NewTApplicationException(kind, message).Write(ctx, out)
	return out.finish()
}

// reader checks each size before the generated code allocates it.
// Fields that are skipped bypass it: they allocate no list, and the library bounds their depth.
type reader struct {
	thrift.TProtocol
	unread          *thrift.TMemoryBuffer
	depth, elements int
}

func (r *reader) ReadStructBegin(ctx context.Context) (string, error) {
	if r.depth++; r.depth > maxDepth {
		return "", fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	return r.TProtocol.ReadStructBegin(ctx)
}

func (r *reader) ReadStructEnd(ctx context.Context) error {
	r.depth--
	return r.TProtocol.ReadStructEnd(ctx)
}

func (r *reader) ReadListBegin(ctx context.Context) (thrift.TType, int, error) {
	element, size, err := r.TProtocol.ReadListBegin(ctx)
	return element, size, r.admit(size, err)
}

func (r *reader) ReadMapBegin(ctx context.Context) (key, value thrift.TType, size int, err error) {
	key, value, size, err = r.TProtocol.ReadMapBegin(ctx)
	return key, value, size, r.admit(size, err)
}

func (r *reader) admit(size int, err error) error {
	r.elements += size
	switch {
	case err != nil:
		return err
	case size > r.unread.Len():
		return io.ErrUnexpectedEOF
	case r.elements > maxElements:
		return fmt.Errorf("its lists and maps have more than %d elements", maxElements)
	}
	return nil
}

func (r *reader) ReadString(ctx context.Context) (string, error) {
	text, err := r.TProtocol.ReadString(ctx)
	if err == nil && !utf8.ValidString(text) {
		err = errors.New("a string in it is not UTF-8")
	}
	return text, err
}

// writer does not copy large binaries, such as Arrow's batches.
type writer struct {
	thrift.TProtocol
	pending *thrift.TMemoryBuffer
	parts   net.Buffers
}

func newWriter() *writer {
	pending := thrift.NewTMemoryBuffer()
	return &writer{TProtocol: thrift.NewTBinaryProtocolConf(pending, nil), pending: pending}
}

func (w *writer) WriteBinary(ctx context.Context, value []byte) error {
	if len(value) < sharedBytes {
		return w.TProtocol.WriteBinary(ctx, value)
	}
	err := w.WriteI32(ctx, int32(len(value)))
	w.parts = append(w.parts, bytes.Clone(w.pending.Bytes()), value)
	w.pending.Reset()
	return err
}

func (w *writer) finish() net.Buffers { return append(w.parts, w.pending.Bytes()) }
