package thrift

import (
	"cmp"

	"tarn/internal/fault"
	"tarn/internal/sql/sqlerr"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/thrift/tcli"
)

// These SQLSTATEs are ODBC's, for failures that are not a statement's own.
const (
	generalError      = "HY000"
	canceled          = "HY008"
	lostConnection    = "08S01"
	missingSQLFeature = "0A000"
)

func succeeded() *tcli.TStatus { return &tcli.TStatus{StatusCode: tcli.TStatusCode_SUCCESS_STATUS} }

// statusOf reports a call that failed. Drivers drop the message of INVALID_HANDLE_STATUS, so that is never used.
func statusOf(err error) *tcli.TStatus {
	cause := fault.From(err)
	message, state := cause.Message, generalError
	switch {
	case cause.Reason == warehousev1.ReasonSessionNotFound:
		// Drivers and their pools know by the first two words that they must connect again.
		message, state = "Invalid SessionHandle: invalid session. "+message, lostConnection
	case cause.Kind == fault.Unimplemented:
		state = missingSQLFeature
	case cause.Kind == fault.Canceled:
		state = canceled
	}
	return &tcli.TStatus{StatusCode: tcli.TStatusCode_ERROR_STATUS, SqlState: &state, ErrorMessage: &message, DisplayMessage: &message}
}

var operationStates = map[warehousev1.State]tcli.TOperationState{
	warehousev1.State_STATE_PENDING:   tcli.TOperationState_PENDING_STATE,
	warehousev1.State_STATE_RUNNING:   tcli.TOperationState_RUNNING_STATE,
	warehousev1.State_STATE_SUCCEEDED: tcli.TOperationState_FINISHED_STATE,
	warehousev1.State_STATE_FAILED:    tcli.TOperationState_ERROR_STATE,
	warehousev1.State_STATE_CANCELED:  tcli.TOperationState_CANCELED_STATE,
	warehousev1.State_STATE_CLOSED:    tcli.TOperationState_CLOSED_STATE,
}

// status tells the statement's state. The call itself succeeds, even if the statement has failed.
func (o *operation) status() *tcli.TGetOperationStatusResp {
	state := operationStates[o.statement.GetState()]
	status := &tcli.TGetOperationStatusResp{Status: succeeded(), OperationState: &state, HasResultSet: new(true)}
	if o.countsRows() {
		status.NumModifiedRows = new(o.statement.GetResult().GetRowsAffected())
	}
	failure := o.statement.GetFailure()
	message, sqlState := failure.Text(), cmp.Or(failure.GetSqlState(), generalError)
	switch {
	case state == tcli.TOperationState_CANCELED_STATE:
		message, sqlState = fault.From(o.needResult()).Message, canceled
	case failure == nil:
		return status
	case o.TimeLimited && failure.GetCondition() == sqlerr.StatementTimeout.Name:
		state = tcli.TOperationState_TIMEDOUT_STATE
	}
	// Each driver looks for the message in another place.
	status.ErrorMessage, status.DisplayMessage, status.DiagnosticInfo, status.SqlState = &message, &message, &message, &sqlState
	status.Status.ErrorMessage, status.Status.SqlState = &message, &sqlState
	return status
}

// countsRows reports whether the statement has changed rows, and its result says how many.
func (o *operation) countsRows() bool {
	return len(o.columns) > 0 && o.columns[0].Name == "num_affected_rows" && o.statement.GetResult().GetStatementType() != "SELECT"
}

// needResult says why the statement has no result, if it has none.
func (o *operation) needResult() error {
	switch id := o.statement.GetId(); o.statement.GetState() {
	case warehousev1.State_STATE_SUCCEEDED:
		return nil
	case warehousev1.State_STATE_FAILED:
		return fault.New(fault.Precondition, "", "%s", o.statement.GetFailure().Text())
	case warehousev1.State_STATE_CANCELED:
		return fault.New(fault.Canceled, "", "The statement %s was canceled.", id)
	case warehousev1.State_STATE_CLOSED:
		return fault.New(fault.Precondition, "", "The result of the statement %s is gone: it was closed, or has expired.", id)
	default:
		return fault.New(fault.Precondition, "", "The statement %s is still running, so it has no result yet.", id)
	}
}
