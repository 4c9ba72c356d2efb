package thrift

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"tarn/internal/sql/types"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/thrift/tcli"
)

// listingRequest is the request of any metadata call that gives rows.
type listingRequest interface {
	GetSessionHandle() *tcli.TSessionHandle
	GetGetDirectResults() *tcli.TSparkGetDirectResults
}

// answerWithQuery answers a metadata call with the result of a query in its session, in Thrift's columns.
func (x *exchange) answerWithQuery(
	ctx context.Context, request listingRequest, kind tcli.TOperationType, text string, parameters ...*warehousev1.Parameter,
) (*tcli.TExecuteStatementResp, error) {
	in, err := x.findSession(ctx, request.GetSessionHandle())
	if err != nil {
		return nil, err
	}
	started, err := x.execute(ctx, in, &warehousev1.ExecuteRequest{
		Text: text, Parameters: parameters, Presentation: presentation{}.String(), WaitMs: longestRun.Milliseconds(), CancelAfterWait: true,
	})
	if err != nil {
		return nil, err
	}
	return started.announce(ctx, kind, request.GetGetDirectResults())
}

// answerWithRows answers a metadata call with rows that the gateway made, in Thrift's columns.
// The batch has the schema arrowschema.Of(columns). The session's replica keeps it, to be fetched like any result.
func (x *exchange) answerWithRows(
	ctx context.Context, request listingRequest, kind tcli.TOperationType, columns []types.Field, rows arrow.RecordBatch,
) (*tcli.TExecuteStatementResp, error) {
	in, err := x.findSession(ctx, request.GetSessionHandle())
	if err != nil {
		return nil, err
	}
	var stream bytes.Buffer
	writer := ipc.NewWriter(&stream, ipc.WithSchema(rows.Schema()))
	described, err := json.Marshal(columns)
	if err := errors.Join(err, writer.Write(rows), writer.Close()); err != nil {
		return nil, err
	}
	kept, err := in.replica.KeepResult(ctx, &warehousev1.KeepResultRequest{
		Epoch: in.epoch, SessionId: in.id, ColumnsJson: string(described), Rows: stream.Bytes(), Presentation: presentation{}.String(),
	})
	if err != nil {
		return nil, err
	}
	started, err := newOperation(in.replica, kept.GetStatement())
	if err != nil {
		return nil, err
	}
	return started.announce(ctx, kind, request.GetGetDirectResults())
}
