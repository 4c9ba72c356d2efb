package rowset

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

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
