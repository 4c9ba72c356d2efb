package chunks

import (
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// Batches reads a chunk's batches where they lie, without a copy.
func Batches(stream []byte) (*ipc.Reader, error) {
	return ipc.NewReaderFromMessageReader(&messages{unread: stream})
}

// messages is an ipc.MessageReader that owns no memory.
type messages struct{ unread []byte }

func (m *messages) Retain()  {}
func (m *messages) Release() {}

func (m *messages) Message() (*ipc.Message, error) {
	next, err := FirstMessage(m.unread)
	if err != nil {
		return nil, err
	}
	m.unread = m.unread[len(next.Bytes):]
	return ipc.NewMessage(memory.NewBufferBytes(next.header), memory.NewBufferBytes(next.body)), nil
}
