package wire

import (
	"bytes"
	"reflect"
	"runtime"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"tarn/services/gateway/internal/thrift/tcli"
)

// samples has a request of each shape, by the name of its call.
func samples() map[string]thrift.TStruct {
	id := &tcli.THandleIdentifier{GUID: make([]byte, 16), Secret: make([]byte, 16)}
	session, operation := &tcli.TSessionHandle{SessionId: id}, &tcli.TOperationHandle{OperationId: id}
	members := []*tcli.TSparkParameterValueArg{{Arguments: []*tcli.TSparkParameterValueArg{{Value: new("1")}}}}
	return map[string]thrift.TStruct{
		"OpenSession": &tcli.TOpenSessionReq{
			Configuration: map[string]string{"a": "b"}, GetInfos: []tcli.TGetInfoType{1}, InitialNamespace: &tcli.TNamespace{SchemaName: new("s")},
		},
		"ExecuteStatement": &tcli.TExecuteStatementReq{
			SessionHandle: session, Statement: "SELECT ?", ConfOverlay: map[string]string{"a": "b"},
			GetDirectResults: &tcli.TSparkGetDirectResults{MaxRows: 1}, UseArrowNativeTypes: &tcli.TSparkArrowTypes{DecimalAsArrow: new(true)},
			Parameters: []*tcli.TSparkParameter{{Arguments: members}, {Value: &tcli.TSparkParameterValue{DoubleValue: new(1.5)}}},
		},
		"FetchResults":      &tcli.TFetchResultsReq{OperationHandle: operation, MaxRows: 1, StartRowOffset: new(int64(1))},
		"CloseOperation":    &tcli.TCloseOperationReq{OperationHandle: operation},
		"GetInfo":           &tcli.TGetInfoReq{SessionHandle: session},
		"GetTables":         &tcli.TGetTablesReq{SessionHandle: session, TableName: new("t"), TableTypes: []string{"VIEW"}},
		"GetCrossReference": &tcli.TGetCrossReferenceReq{SessionHandle: session, ParentTableName: new("t")},
	}
}

func encodeCall(t testing.TB, name string, request thrift.TStruct) []byte {
	t.Helper()
	out := newWriter()
	_ = out.WriteMessageBegin(t.Context(), name, thrift.CALL, 7)
	_ = out.WriteFieldBegin(t.Context(), "", thrift.STRUCT, requestField)
	if err := request.Write(t.Context(), out); err != nil {
		t.Fatal(err)
	}
	return append(bytes.Join(out.finish(), nil), thrift.STOP)
}

// The gateway's package has the handler's tests. This one imports little, so that fuzzing instruments little.
func FuzzAnyBytesAreReadOrRefusedInLittleMemory(f *testing.F) {
	requests := samples()
	for name, request := range requests {
		f.Add(encodeCall(f, name, request))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		call, err := ReadCall(t.Context(), message)
		if sample := requests[call.Name]; err == nil && sample != nil {
			err = call.Read(t.Context(), reflect.New(reflect.TypeOf(sample).Elem()).Interface().(thrift.TStruct))
		}
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<20+1<<10*uint64(len(message)) {
			t.Errorf("%d bytes took %d", len(message), taken)
		}
		if err != nil {
			checkRefusal(t, call, err.Error())
		}
	})
}

func checkRefusal(t *testing.T, call *Call, cause string) {
	t.Helper()
	reply := bytes.NewBuffer(bytes.Join(call.Refuse(t.Context(), thrift.PROTOCOL_ERROR, cause), nil))
	in, exception := thrift.NewTBinaryProtocolConf(&thrift.TMemoryBuffer{Buffer: reply}, nil), thrift.NewTApplicationException(0, "")
	_, kind, _, err := in.ReadMessageBegin(t.Context())
	if err == nil {
		err = exception.Read(t.Context(), in)
	}
	if err != nil || kind != thrift.EXCEPTION || exception.Error() != cause || reply.Len() > 0 {
		t.Errorf("the refusal for %q reads as %q: %v", cause, exception, err)
	}
}
