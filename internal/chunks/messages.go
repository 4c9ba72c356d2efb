package chunks

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"
)

// An IPC message is a marker, the length of its header, the header and a body.
// Arrow's library cannot give one back as it came, so the three fields that delimit it are read here.
const (
	prefixBytes = 8

	// These are places in the tables of Arrow's Message.fbs.
	headerTypeSlot, headerSlot, bodyLengthSlot = 6, 8, 10
	batchLengthSlot                            = 4
)

// Message is one message of an Arrow IPC stream.
type Message struct {
	Bytes []byte
	// Rows is 0 for a schema.
	Rows int64

	header, body []byte
}

// FirstMessage gives the message with which some of a stream that a warehouse wrote begins.
// At the marker that ends the stream, the error is io.EOF.
func FirstMessage(stream []byte) (message Message, err error) {
	if len(stream) < prefixBytes {
		return message, io.ErrUnexpectedEOF
	}
	bodyStart := prefixBytes + int64(binary.LittleEndian.Uint32(stream[prefixBytes/2:]))
	switch {
	case bodyStart == prefixBytes:
		return message, io.EOF
	case bodyStart > int64(len(stream)):
		return message, io.ErrUnexpectedEOF
	}
	message.header = stream[prefixBytes:bodyStart]
	root := flatbuffers.Table{Bytes: message.header, Pos: flatbuffers.GetUOffsetT(message.header)}
	if ipc.MessageType(root.GetByteSlot(headerTypeSlot, 0)) == ipc.MessageRecordBatch {
		var batch flatbuffers.Table
		root.Union(&batch, flatbuffers.UOffsetT(root.Offset(headerSlot)))
		message.Rows = batch.GetInt64Slot(batchLengthSlot, 0)
	}
	end := bodyStart + root.GetInt64Slot(bodyLengthSlot, 0)
	if end > int64(len(stream)) {
		return message, io.ErrUnexpectedEOF
	}
	message.Bytes, message.body = stream[:end:end], stream[bodyStart:end:end]
	return message, nil
}

// Head gives the fewest first messages that hold some number of rows, or all of the stream if it has fewer.
func Head(stream []byte, rows int64) ([]byte, error) {
	end := 0
	for rows > 0 {
		message, err := FirstMessage(stream[end:])
		if errors.Is(err, io.EOF) {
			return stream, nil
		} else if err != nil {
			return nil, err
		}
		end, rows = end+len(message.Bytes), rows-message.Rows
	}
	return stream[:end], nil
}
