package thrift

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	codec "github.com/apache/thrift/lib/go/thrift"
	"github.com/gin-gonic/gin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"tarn/internal/fault"
	"tarn/internal/rpc"
	"tarn/internal/sql/arrowschema"
	"tarn/internal/sql/types"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/databricks"
	"tarn/services/gateway/internal/thrift/tcli"
)

// oneResult is a replica that holds the numbers from 0 to 9.
type oneResult struct {
	warehousev1.UnimplementedStatementServiceServer
	t       *testing.T
	handler http.Handler

	mu        sync.Mutex
	statement *warehousev1.Statement
	// beforeSwap, if set, runs once, when a fetch has read its rows.
	beforeSwap func()
}

func (r *oneResult) GetStatement(context.Context, *warehousev1.GetStatementRequest) (*warehousev1.GetStatementResponse, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return &warehousev1.GetStatementResponse{Statement: proto.CloneOf(r.statement)}, nil
}

func (r *oneResult) SwapBookmark(_ context.Context, request *warehousev1.SwapBookmarkRequest) (*warehousev1.SwapBookmarkResponse, error) {
	r.mu.Lock()
	meanwhile := r.beforeSwap
	r.beforeSwap = nil
	r.mu.Unlock()
	if meanwhile != nil {
		meanwhile()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.statement.GetBookmark() != request.GetExpected() {
		return nil, fault.New(fault.Conflict, "", "Another request fetched rows.")
	}
	r.statement.Bookmark = request.GetBookmark()
	return &warehousev1.SwapBookmarkResponse{}, nil
}

// oneReplica is a metastore that knows only that replica.
type oneReplica struct{ grpc.ClientConnInterface }

func (oneReplica) Invoke(_ context.Context, _ string, _, reply any, _ ...grpc.CallOption) error {
	reply.(*metastorev1.FindReplicaResponse).Replica = &metastorev1.Replica{Address: "replica"}
	return nil
}

func tenNumbers(t *testing.T) *warehousev1.Statement {
	t.Helper()
	columns := []types.Field{{Name: "id", Type: types.BigInt}}
	columnsJSON, jsonErr := json.Marshal(columns)
	schema, schemaErr := arrowschema.Described(columns)
	numbers := array.NewInt64Builder(memory.DefaultAllocator)
	numbers.AppendValues([]int64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, nil)
	var chunk bytes.Buffer
	stream := ipc.NewWriter(&chunk, ipc.WithSchema(schema))
	if err := errors.Join(jsonErr, schemaErr, stream.Write(array.NewRecordBatch(schema, []arrow.Array{numbers.NewArray()}, 10)), stream.Close()); err != nil {
		t.Fatal(err)
	}
	return &warehousev1.Statement{
		Id: warehousev1.NewID("0123abcd"), State: warehousev1.State_STATE_SUCCEEDED, Presentation: presentation{}.String(), OnlyChunk: chunk.Bytes(),
		Result: &warehousev1.Result{ColumnsJson: string(columnsJSON), RowCount: 10, Chunks: []*warehousev1.Chunk{{RowCount: 10}}},
	}
}

func newOneResult(t *testing.T) *oneResult {
	t.Helper()
	log := slog.New(slog.DiscardHandler)
	network, server := rpc.InMemory(), rpc.NewServer(log)
	listener, err := network.Listen("replica")
	if err != nil {
		t.Fatal(err)
	}
	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	Register(engine, databricks.Backends{Metastore: oneReplica{}, Dialer: network}, log)
	r := &oneResult{t: t, handler: engine, statement: tenNumbers(t)}
	warehousev1.RegisterStatementServiceServer(server, r)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		_ = network.Close()
		server.Stop()
	})
	return r
}

func (r *oneResult) send(client http.ResponseWriter, request tcli.TFetchResultsReq) {
	request.OperationHandle = &tcli.TOperationHandle{OperationId: identify(r.statement.GetId())}
	body := bytes.NewReader(encodeCall(r.t, "FetchResults", &request))
	r.handler.ServeHTTP(client, httptest.NewRequest(http.MethodPost, "/sql/1.0/warehouses/w", body))
}

// fetch gives the rows of a reply that is delivered.
func (r *oneResult) fetch(request tcli.TFetchResultsReq) []int64 {
	reply, ctx := httptest.NewRecorder(), r.t.Context()
	r.send(reply, request)
	in, response := codec.NewTBinaryProtocolConf(&codec.TMemoryBuffer{Buffer: reply.Body}, nil), &tcli.TFetchResultsResp{}
	_, _, _, _ = in.ReadMessageBegin(ctx)
	_, _, _, _ = in.ReadFieldBegin(ctx)
	if err := response.Read(ctx, in); err != nil || response.GetResults() == nil {
		r.t.Errorf("got %v, %v", response.GetStatus(), err)
		return nil
	}
	return response.GetResults().GetColumns()[0].GetI64Val().GetValues()
}

func (r *oneResult) expect(request tcli.TFetchResultsReq, want ...int64) {
	r.t.Helper()
	if got := r.fetch(request); !slices.Equal(got, want) {
		r.t.Errorf("got the rows %v, want %v", got, want)
	}
}

// goneClient fails a write, after it has let something else happen.
type goneClient struct {
	http.ResponseWriter
	meanwhile func()
}

func gone(meanwhile func()) goneClient { return goneClient{httptest.NewRecorder(), meanwhile} }

func (c goneClient) Write([]byte) (int, error) {
	c.meanwhile()
	return 0, errors.New("broken pipe")
}

var nextTwo = tcli.TFetchResultsReq{MaxRows: 2}

func TestRowsThatWereNotDeliveredComeAgain(t *testing.T) {
	r := newOneResult(t)
	r.expect(nextTwo, 0, 1)
	r.send(gone(func() {}), nextTwo)
	r.expect(nextTwo, 2, 3)
	r.expect(nextTwo, 4, 5)
}

func TestAFetchThatItsRepeatOvertakesTakesNothingBack(t *testing.T) {
	r := newOneResult(t)
	r.beforeSwap = func() { r.expect(nextTwo, 0, 1) }
	r.send(gone(func() {}), nextTwo)
	r.expect(nextTwo, 2, 3)

	fromFour := tcli.TFetchResultsReq{MaxRows: 2, StartRowOffset: new(int64(4))}
	r.send(gone(func() { r.expect(fromFour, 4, 5) }), fromFour)
	r.expect(nextTwo, 6, 7)
}

func TestAStepBackGivesThePageThatWasLost(t *testing.T) {
	r := newOneResult(t)
	// Its bytes cut each page short, as they do for the Go driver when rows are wide.
	next := tcli.TFetchResultsReq{MaxRows: 100, MaxBytes: new(int64(60))}
	back := next
	back.Orientation = tcli.TFetchOrientation_FETCH_PRIOR
	_, lost, _ := r.fetch(next), r.fetch(next), r.fetch(next)
	if len(lost) == 0 {
		t.Fatal("the first page was not cut short")
	}
	r.expect(back, lost...)
}
