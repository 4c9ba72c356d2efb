package engine_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/google/uuid"

	"tarn/internal/sql/analyzer"
	"tarn/internal/sql/arrowschema"
	"tarn/internal/sql/dialect"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/types"
	"tarn/services/warehouse/internal/engine"
	"tarn/services/warehouse/internal/resultscan"
	"tarn/services/warehouse/internal/spool"
)

// runner runs a statement in one session.
type runner func(sql string) (*result, error)

// newRunner starts a session on a new instance. Snowflake's is in UTC, and has query ids and stored results.
func newRunner(t *testing.T, d dialect.Dialect) runner {
	if d != dialect.Snowflake {
		opened, _ := newEngine(t)
		session := opened.NewSession("", "")
		return func(sql string) (*result, error) { return execute(t.Context(), session, sql) }
	}
	h := &host{store: spool.NewStore(t.TempDir(), spool.DefaultMemory), stored: map[string]resultscan.Stored{}}
	var err error
	opened, _ := newEngine(t, func(cfg *engine.Config) { h.scanner, err = resultscan.New(cfg.DB) })
	session := opened.NewSessionIn(d, "", "")
	if err := errors.Join(err, session.Configure("TIMEZONE", "UTC")); err != nil {
		t.Fatal(err)
	}
	return func(sql string) (*result, error) {
		_, got, err := h.keep(t.Context(), func(ctx context.Context, id string, sink engine.Sink) (engine.Outcome, error) {
			return session.Execute(ctx, engine.Request{ID: id, Text: sql, Host: h}, sink)
		})
		return got, err
	}
}

// host is an engine.Host on which nothing else runs.
type host struct {
	store   *spool.Store
	scanner *resultscan.Scanner
	stored  map[string]resultscan.Stored
}

type hosted = func(ctx context.Context, id string, sink engine.Sink) (engine.Outcome, error)

func (h *host) keep(ctx context.Context, run hosted) (string, *result, error) {
	id, sink := uuid.NewString(), &keptResult{store: h.store}
	if _, err := run(ctx, id, sink); err != nil || sink.writer == nil {
		return id, &sink.result, err
	}
	rows, err := sink.writer.Finish()
	h.stored[id] = resultscan.Stored{Columns: sink.columns, Rows: rows}
	return id, &sink.result, err
}

func (h *host) Child(ctx context.Context, _ string, run hosted) (string, error) {
	id, _, err := h.keep(ctx, run)
	return id, err
}

func (h *host) Result(ctx context.Context, id string) (*analyzer.Relation, error) {
	stored, ok := h.stored[id]
	if !ok {
		return nil, sqlerr.New(analyzer.NoSuchStatement, "Statement %s not found", id)
	}
	return h.scanner.Relation(ctx, "RESULT_SCAN", stored), nil
}

func (*host) Cancel(string) bool { return false }

func (*host) CancelSession(int64) bool { return false }

// keptResult is a result that is also spooled.
type keptResult struct {
	result
	store  *spool.Store
	writer *spool.Writer
}

func (k *keptResult) Begin(columns []types.Field) error {
	k.writer = k.store.NewWriter(arrowschema.Of(columns), spool.Limits{Rows: math.MaxInt64, Bytes: math.MaxInt64})
	return k.result.Begin(columns)
}

func (k *keptResult) Write(batch arrow.RecordBatch) error {
	return errors.Join(k.writer.Write(batch), k.result.Write(batch))
}
