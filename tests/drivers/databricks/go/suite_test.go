package databricks

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// patience only keeps a broken build from hanging the tests.
const patience = 2 * time.Minute

func TestSuite(t *testing.T) {
	for _, c := range readSuite(t) {
		t.Run(c.Name, func(t *testing.T) {
			session := connect(t)
			for _, s := range c.Steps {
				run(t, session, s.forThisDriver(t))
			}
		})
	}
}

func connect(t *testing.T) *sql.Conn {
	dsn := os.Getenv("SUITE_SETTINGS")
	if dsn == "" {
		t.Fatal("there is no server: run `make test-databricks`")
	}
	pool, err := sql.Open("databricks", dsn)
	must(t, err)
	t.Cleanup(func() { _ = pool.Close() })
	session, err := pool.Conn(t.Context())
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	must(t, session.PingContext(t.Context()))
	return session
}

func run(t *testing.T, session *sql.Conn, s step) {
	switch {
	case s.Omit:
	case s.Cancel != "":
		cancel(t, session, s.Cancel)
	case s.Large != "":
		large(t, session, s)
	case s.Error != "":
		if _, err := session.ExecContext(t.Context(), s.SQL); err == nil || !strings.Contains(err.Error(), s.Error) {
			t.Errorf("%s: got %v, want %s", s.SQL, err, s.Error)
		}
	case s.Changed != nil:
		result, err := session.ExecContext(t.Context(), s.SQL, s.arguments(t)...)
		must(t, err)
		changed, err := result.RowsAffected()
		must(t, err)
		expect(t, s.SQL, changed, *s.Changed)
	default:
		query(t, session, s)
	}
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func query(t *testing.T, session *sql.Conn, s step) {
	rows, err := session.QueryContext(t.Context(), s.SQL, s.arguments(t)...)
	must(t, err)
	defer func() { must(t, rows.Close()) }()
	described, err := rows.ColumnTypes()
	must(t, err)
	var columns, types []string
	for _, column := range described {
		columns, types = append(columns, column.Name()), append(types, column.DatabaseTypeName())
	}
	got := readRows(t, rows, types)
	if s.Columns != nil {
		expect(t, s.SQL, columns, s.Columns)
	}
	if s.Types != nil {
		expect(t, s.SQL, types, s.Types)
	}
	if s.Rows != nil {
		expect(t, s.SQL, got, s.Rows)
	}
}

func readRows(t *testing.T, rows *sql.Rows, types []string) [][]any {
	all := [][]any{}
	for rows.Next() {
		row, targets := make([]any, len(types)), make([]any, len(types))
		for i := range row {
			targets[i] = &row[i]
		}
		must(t, rows.Scan(targets...))
		for i := range row {
			row[i] = text(row[i], types[i])
		}
		all = append(all, row)
	}
	must(t, rows.Err())
	return all
}

func large(t *testing.T, session *sql.Conn, s step) {
	rows, err := session.QueryContext(t.Context(), s.Large)
	must(t, err)
	defer func() { must(t, rows.Close()) }()
	var count int64
	for ; rows.Next(); count++ {
		var id int64
		var label string
		if err := rows.Scan(&id, &label); err != nil || id != count || label != fmt.Sprint("row ", count) {
			t.Fatalf("row %d is %d, %q: %v", count, id, label, err)
		}
	}
	must(t, rows.Err())
	expect(t, s.Large, count, s.Count)
}

func cancel(t *testing.T, session *sql.Conn, statement string) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error, 1)
	go func() {
		_, err := session.ExecContext(ctx, statement)
		ended <- err
	}()
	awaitStatus(t, statement, "RUNNING")
	stop()
	if err := <-ended; err == nil {
		t.Error("a cancelled statement succeeded")
	}
	awaitStatus(t, statement, "CANCELED")
}

func awaitStatus(t *testing.T, statement, status string) {
	for deadline := time.Now().Add(patience); !slices.Contains(history(t, status), statement); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the statement never was %s", status)
		}
	}
}

// history gives the statements that have a status.
func history(t *testing.T, status string) (statements []string) {
	address := os.Getenv("TARN_URL") + "/api/2.0/sql/history/queries?filter_by.statuses=" + status
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	must(t, err)
	reply, err := http.DefaultClient.Do(request)
	must(t, err)
	defer func() { _ = reply.Body.Close() }()
	var page struct {
		Res []struct {
			Text string `json:"query_text"`
		}
	}
	must(t, json.NewDecoder(reply.Body).Decode(&page))
	for _, query := range page.Res {
		statements = append(statements, query.Text)
	}
	return statements
}
