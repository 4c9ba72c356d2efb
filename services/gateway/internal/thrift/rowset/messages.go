package rowset

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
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
}

// ReadMessage reads the next message of a stream that a warehouse wrote. At its end the error is io.EOF.
func ReadMessage(stream io.Reader) (Message, error) {
	prefix := make([]byte, prefixBytes)
	if _, err := io.ReadFull(stream, prefix); err != nil {
		return Message{}, err
	}
	headerBytes := binary.LittleEndian.Uint32(prefix[prefixBytes/2:])
	if headerBytes == 0 {
		return Message{}, io.EOF
	}
	head, err := readMore(stream, prefix, int64(headerBytes))
	if err != nil {
		return Message{}, err
	}
	var message Message
	header := head[prefixBytes:]
	root := flatbuffers.Table{Bytes: header, Pos: flatbuffers.GetUOffsetT(header)}
	if ipc.MessageType(root.GetByteSlot(headerTypeSlot, 0)) == ipc.MessageRecordBatch {
		var batch flatbuffers.Table
		root.Union(&batch, flatbuffers.UOffsetT(root.Offset(headerSlot)))
		message.Rows = batch.GetInt64Slot(batchLengthSlot, 0)
	}
	message.Bytes, err = readMore(stream, head, root.GetInt64Slot(bodyLengthSlot, 0))
	return message, err
}

func readMore(stream io.Reader, begun []byte, count int64) ([]byte, error) {
	all := make([]byte, int64(len(begun))+count)
	_, err := io.ReadFull(stream, all[copy(all, begun):])
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	return all, err
}

func encodeSchema(schema *arrow.Schema) ([]byte, error) {
	return encode(ipc.GetSchemaPayload(schema, memory.DefaultAllocator))
}

func encodeBatch(batch arrow.RecordBatch) ([]byte, error) {
	payload, err := ipc.GetRecordBatchPayload(batch)
	if err != nil {
		return nil, err
	}
	return encode(payload)
}

func encode(payload ipc.Payload) ([]byte, error) {
	defer payload.Release()
	var out bytes.Buffer
	_, err := payload.WritePayload(&out)
	return out.Bytes(), err
}
