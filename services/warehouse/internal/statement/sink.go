package statement

import (
	"encoding/json"
	"errors"
	"math"

	"github.com/apache/arrow-go/v18/arrow"

	"tarn/internal/sql/arrowschema"
	"tarn/internal/sql/types"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/warehouse/internal/engine"
	"tarn/services/warehouse/internal/spool"
)

// sink passes a statement's result from the engine to the spool.
type sink struct {
	store  *spool.Store
	limits spool.Limits
	begun  chan<- struct{}
	// overflowFails is true if passing the limit on bytes fails the statement.
	overflowFails bool
	// forSnowflake is true if one of Snowflake's clients will read the result.
	forSnowflake bool

	columns []byte
	writer  *spool.Writer
	// stopped is the error with which Write told the engine to stop.
	stopped error
}

func newSink(store *spool.Store, request *warehousev1.ExecuteRequest, begun chan<- struct{}) *sink {
	asked := request.GetLimits()
	limits := spool.Limits{Rows: math.MaxInt64, Bytes: math.MaxInt64}
	if asked != nil && asked.Rows != nil {
		limits.Rows = asked.GetRows()
	}
	if asked != nil && asked.Bytes != nil {
		limits.Bytes = asked.GetBytes()
	}
	return &sink{store: store, limits: limits, begun: begun, overflowFails: asked.GetOverflowMessage() != "", forSnowflake: request.GetSnowflake() != nil}
}

// Begin implements engine.Sink.
func (s *sink) Begin(columns []types.Field) error {
	if s.writer != nil {
		return errors.New("the engine began a result twice")
	}
	schema, err := arrowschema.Described(columns)
	if err != nil {
		return err
	}
	if s.columns, err = json.Marshal(append([]types.Field{}, columns...)); err != nil {
		return err
	}
	s.writer = s.store.NewWriter(schema, s.limits)
	s.writer.Narrow = s.forSnowflake
	close(s.begun)
	return nil
}

// Write implements engine.Sink.
func (s *sink) Write(batch arrow.RecordBatch) error {
	if s.writer == nil {
		return errors.New("the engine gave rows before their columns")
	}
	if s.stopped == nil {
		s.stopped = s.writer.Write(batch)
	}
	return s.stopped
}

func (s *sink) truncated() bool {
	return errors.Is(s.stopped, spool.ErrRowLimit) || errors.Is(s.stopped, spool.ErrByteLimit)
}

// Satisfied tells the engine that the statement succeeds, though Write has stopped it.
func (s *sink) Satisfied() bool {
	return errors.Is(s.stopped, spool.ErrRowLimit) || s.truncated() && !s.overflowFails
}

// finish completes the result of a statement that has succeeded.
func (s *sink) finish(outcome engine.Outcome) (ending, error) {
	if s.writer == nil {
		if err := s.Begin(nil); err != nil {
			return ending{}, err
		}
	}
	rows, err := s.writer.Finish()
	if err != nil {
		return ending{}, err
	}
	result := &warehousev1.Result{
		ColumnsJson: string(s.columns), RowCount: rows.Rows, Truncated: s.truncated(),
		StatementType: outcome.StatementType, RowsAffected: outcome.RowsAffected, TimeZone: outcome.TimeZone, Transfer: outcome.Transfer,
	}
	for _, chunk := range rows.Chunks {
		result.Chunks = append(result.Chunks, &warehousev1.Chunk{RowOffset: chunk.FirstRow, RowCount: chunk.Rows, ByteCount: chunk.Size})
	}
	return ending{state: warehousev1.State_STATE_SUCCEEDED, result: result, rows: rows}, nil
}

// abort removes the rows, unless finish has taken them.
func (s *sink) abort() error {
	if s.writer == nil {
		return nil
	}
	return s.writer.Abort()
}
