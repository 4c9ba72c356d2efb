package thrift

import (
	"bytes"
	"context"
	"encoding/binary"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	codec "github.com/apache/thrift/lib/go/thrift"
	"github.com/gin-gonic/gin"
	"google.golang.org/grpc"

	"tarn/internal/fault"
	"tarn/services/gateway/internal/databricks"
	"tarn/services/gateway/internal/thrift/tcli"
)

// emptyInstance is a service that has no object at all.
type emptyInstance struct{ grpc.ClientConnInterface }

func (emptyInstance) Invoke(context.Context, string, any, any, ...grpc.CallOption) error {
	return fault.New(fault.NotFound, "", "There is no such thing.")
}

func newHandler() http.Handler {
	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	Register(engine, databricks.Backends{Metastore: emptyInstance{}, Scheduler: emptyInstance{}}, slog.New(slog.DiscardHandler))
	return engine
}

func encodeCall(t testing.TB, name string, request codec.TStruct) []byte {
	t.Helper()
	buffer := codec.NewTMemoryBuffer()
	out := codec.NewTBinaryProtocolConf(buffer, nil)
	_ = out.WriteMessageBegin(t.Context(), name, codec.CALL, 7)
	_ = out.WriteFieldBegin(t.Context(), "", codec.STRUCT, 1)
	if err := request.Write(t.Context(), out); err != nil {
		t.Fatal(err)
	}
	return append(buffer.Bytes(), codec.STOP)
}

func statementWith(t testing.TB, members ...*tcli.TSparkParameterValueArg) []byte {
	t.Helper()
	return encodeCall(t, "ExecuteStatement", &tcli.TExecuteStatementReq{
		SessionHandle: &tcli.TSessionHandle{SessionId: &tcli.THandleIdentifier{GUID: make([]byte, 16)}},
		Statement:     "SELECT ?", ConfOverlay: map[string]string{"a": "b"},
		Parameters: []*tcli.TSparkParameter{{Type: new("ARRAY"), Arguments: members}},
	})
}

// refusal posts a body, checks that the reply is whole Thrift, and gives the message of its exception, if any.
func refusal(t *testing.T, handler http.Handler, body []byte) string {
	t.Helper()
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/sql/1.0/warehouses/w", bytes.NewReader(body)))
	in := codec.NewTBinaryProtocolConf(&codec.TMemoryBuffer{Buffer: reply.Body}, nil)
	_, kind, _, err := in.ReadMessageBegin(t.Context())
	exception := codec.NewTApplicationException(0, "")
	if kind == codec.EXCEPTION {
		err = exception.Read(t.Context(), in)
	} else if err == nil {
		err = in.Skip(t.Context(), codec.STRUCT)
	}
	if reply.Code != http.StatusOK || err != nil || reply.Body.Len() > 0 || exception.TypeId() == codec.INTERNAL_ERROR {
		t.Fatalf("%q gave HTTP %d, %v, %v", body, reply.Code, err, exception)
	}
	if kind != codec.EXCEPTION {
		return ""
	}
	return exception.Error()
}

// Package wire fuzzes the reading of a call.
func TestEveryCallGetsAThriftReplyWhateverItsRequest(t *testing.T) {
	handle := &tcli.TOperationHandle{OperationId: &tcli.THandleIdentifier{GUID: make([]byte, 16)}}
	handler := newHandler()
	for name := range methods {
		refusal(t, handler, encodeCall(t, name, &tcli.TFetchResultsReq{OperationHandle: handle, MaxRows: 1}))
		refusal(t, handler, encodeCall(t, name, &tcli.TOpenSessionReq{Configuration: map[string]string{timestampAsString: "false"}}))
	}
}

func TestACallThatIsCutAnywhereIsRefused(t *testing.T) {
	handler, call := newHandler(), statementWith(t, &tcli.TSparkParameterValueArg{Value: new("1")})
	for length := range len(call) + 1 {
		if got := refusal(t, handler, call[:length]); (got == "") != (length == len(call)) {
			t.Errorf("%d bytes of %d gave %q", length, len(call), got)
		}
	}
}

func TestAClaimedSizeIsNotAllocated(t *testing.T) {
	handler, call := newHandler(), statementWith(t, &tcli.TSparkParameterValueArg{Value: new("1")})
	for _, size := range []uint32{200_000, 30 << 20, 1<<31 - 1, 1 << 31} {
		for at := range len(call) - 4 {
			claiming := bytes.Clone(call)
			binary.BigEndian.PutUint32(claiming[at:], size)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			refusal(t, handler, claiming)
			runtime.ReadMemStats(&after)
			if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<20 {
				t.Errorf("the size %d at byte %d took %d bytes", size, at, taken)
			}
		}
	}
}

func TestDepthAndBreadthAreBounded(t *testing.T) {
	deep, wide := &tcli.TSparkParameterValueArg{}, make([]*tcli.TSparkParameterValueArg, 300_000)
	for i := range wide {
		wide[i] = deep
	}
	for range 62 {
		deep = &tcli.TSparkParameterValueArg{Arguments: []*tcli.TSparkParameterValueArg{deep}}
	}
	for cause, call := range map[string][]byte{"nested more than": statementWith(t, deep), "elements": statementWith(t, wide...)} {
		if got := refusal(t, newHandler(), call); !strings.Contains(got, cause) {
			t.Errorf("got %q, want %q in it", got, cause)
		}
	}
}
