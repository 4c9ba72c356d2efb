package chunks

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"tarn/internal/fault"
	"tarn/internal/rpc"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
)

// replica sends its frames for any chunk, and fails after them for all but the first.
type replica struct {
	warehousev1.UnimplementedStatementServiceServer
	frames [][]byte
}

func (r replica) ReadChunk(request *warehousev1.ReadChunkRequest, stream warehousev1.StatementService_ReadChunkServer) error {
	for _, frame := range r.frames {
		if err := stream.Send(&warehousev1.ReadChunkResponse{Frame: frame}); err != nil {
			return err
		}
	}
	if request.GetIndex() > 0 {
		return fault.Invalidf("It broke off.")
	}
	return nil
}

func serve(t *testing.T, frames [][]byte) Source {
	t.Helper()
	network, server := rpc.InMemory(), rpc.NewServer(slog.New(slog.DiscardHandler))
	warehousev1.RegisterStatementServiceServer(server, replica{frames: frames})
	listener, err := network.Listen("replica")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		_ = network.Close()
		server.Stop()
	})
	connection, err := network.Dial("replica")
	if err != nil {
		t.Fatal(err)
	}
	return Source{Replica: warehousev1.NewStatementServiceClient(connection)}
}

func TestFramesOfAnyLengthAreJoined(t *testing.T) {
	var frames [][]byte
	for i, length := range []int{1, 0, 127, 128, 16383, 16384, 300_000, 3 << 20, 2} {
		frames = append(frames, bytes.Repeat([]byte{byte(i), 0x0a, 0xff}, length)[:length])
	}
	source := serve(t, frames)
	if got, err := source.Append(t.Context(), []byte("before"), 0); err != nil || string(got) != "before"+string(bytes.Join(frames, nil)) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if _, err := source.Append(t.Context(), nil, 1); !fault.Is(err, fault.Invalid) {
		t.Errorf("a chunk that broke off: %v", err)
	}
}

func readTexts(stream []byte) (texts string, err error) {
	batches, err := Batches(stream)
	if err != nil {
		return "", err
	}
	for batches.Next() {
		texts += batches.RecordBatch().Column(0).String()
	}
	return texts, batches.Err()
}

// twoBatches has three rows.
func twoBatches(t *testing.T) *bytes.Buffer {
	t.Helper()
	schema := arrow.NewSchema([]arrow.Field{{Name: "s", Type: arrow.BinaryTypes.String, Nullable: true}}, nil)
	var stream bytes.Buffer
	writer := ipc.NewWriter(&stream, ipc.WithSchema(schema))
	for _, rows := range []string{`[{"s": "a"}, {}]`, `[{"s": "bc"}]`} {
		batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(rows))
		if err != nil || writer.Write(batch) != nil {
			t.Fatal(rows, err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return &stream
}

func TestHeadStopsAfterTheBatchWithTheLastRow(t *testing.T) {
	stream := twoBatches(t).Bytes()
	for rows, want := range map[int64]string{1: `["a" (null)]`, 2: `["a" (null)]`, 3: `["a" (null)]["bc"]`, 4: `["a" (null)]["bc"]`} {
		head, err := Head(stream, rows)
		if got, _ := readTexts(head); err != nil || got != want || (len(head) == len(stream)) != (rows > 3) {
			t.Errorf("%d rows: got %s in %d bytes, %v", rows, got, len(head), err)
		}
	}
}

func TestAStreamThatIsCutAnywhereIsAnError(t *testing.T) {
	stream := twoBatches(t)
	if got, err := readTexts(stream.Bytes()); err != nil || got != `["a" (null)]["bc"]` {
		t.Errorf("got %s, %v", got, err)
	}
	for length := range stream.Len() {
		if _, err := readTexts(stream.Bytes()[:length]); err == nil {
			t.Errorf("%d bytes of %d passed", length, stream.Len())
		}
	}
}
