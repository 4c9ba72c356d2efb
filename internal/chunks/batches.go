package chunks

import (
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// prefixBytes stand before each message of a stream: a marker, and the length of its metadata.
const prefixBytes = 8

// Batches reads a chunk's batches where they lie, without a copy.
func Batches(stream []byte) (*ipc.Reader, error) {
	return ipc.NewReaderFromMessageReader(&messages{unread: stream})
}

// messages is an ipc.MessageReader that owns no memory.
type messages struct{ unread []byte }

func (m *messages) Retain()  {}
func (m *messages) Release() {}

func (m *messages) Message() (*ipc.Message, error) {
	prefix, err := m.take(prefixBytes)
	if err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint32(prefix.Bytes()[prefixBytes/2:])
	if length == 0 {
		return nil, io.EOF
	}
	metadata, err := m.take(int64(length))
	if err != nil {
		return nil, err
	}
	body, err := m.take(ipc.NewMessage(metadata, memory.NewBufferBytes(nil)).BodyLen())
	if err != nil {
		return nil, err
	}
	return ipc.NewMessage(metadata, body), nil
}

func (m *messages) take(count int64) (*memory.Buffer, error) {
	if count < 0 || count > int64(len(m.unread)) {
		return nil, io.ErrUnexpectedEOF
	}
	taken := m.unread[:count:count]
	m.unread = m.unread[count:]
	return memory.NewBufferBytes(taken), nil
}
