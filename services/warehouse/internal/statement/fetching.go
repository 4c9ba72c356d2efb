package statement

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"tarn/internal/fault"
	"tarn/internal/sql/types"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/warehouse/internal/engine"
)

// SwapBookmark implements StatementService.
func (s *Server) SwapBookmark(_ context.Context, request *warehousev1.SwapBookmarkRequest) (*warehousev1.SwapBookmarkResponse, error) {
	st, err := s.statements.find(request.GetId())
	if err != nil {
		return nil, err
	}
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.bookmark != request.GetExpected() {
		return nil, fault.New(fault.Conflict, "", "Another request fetched rows of the statement %s meanwhile.", st.id)
	}
	st.bookmark = request.GetBookmark()
	return &warehousev1.SwapBookmarkResponse{}, nil
}

// KeepResult implements StatementService.
func (s *Server) KeepResult(ctx context.Context, request *warehousev1.KeepResultRequest) (*warehousev1.KeepResultResponse, error) {
	session, err := s.findSession(ctx, request.GetEpoch(), request.GetSessionId())
	if err != nil {
		return nil, err
	}
	like := &warehousev1.ExecuteRequest{WarehouseId: session.warehouseID, Presentation: request.GetPresentation()}
	described, err := s.runUnrecorded(ctx, like, executorFunc(func(_ context.Context, _ string, sink engine.Sink) (engine.Outcome, error) {
		return engine.Outcome{StatementType: "SELECT"}, copyRows(request, sink)
	}), false)
	return &warehousev1.KeepResultResponse{Statement: described}, err
}

func copyRows(request *warehousev1.KeepResultRequest, sink engine.Sink) error {
	var columns []types.Field
	if err := json.Unmarshal([]byte(request.GetColumnsJson()), &columns); err != nil {
		return err
	}
	if err := sink.Begin(columns); err != nil {
		return err
	}
	batches, err := ipc.NewReader(bytes.NewReader(request.GetRows()))
	if err != nil {
		return err
	}
	defer batches.Release()
	for batches.Next() {
		if err := sink.Write(batches.RecordBatch()); err != nil {
			return err
		}
	}
	return batches.Err()
}
