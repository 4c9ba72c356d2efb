package engine_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"

	"tarn/internal/lake"
	"tarn/internal/sql/dialect"
)

func TestRacingRefreshesTakeEachRowOnce(t *testing.T) {
	r := newReplicas(t)
	writer := r.databricks
	writer.do("CREATE TABLE source (id INT)", "CREATE STREAMING TABLE target AS SELECT * FROM STREAM source")
	refreshers := []actor{r.open(t, 0, dialect.Databricks), r.open(t, 1, dialect.Databricks), r.open(t, 0, dialect.Databricks)}
	const rounds = 6
	for round := range rounds {
		writer.do(fmt.Sprintf("INSERT INTO source VALUES (%d)", round))
		var racing errgroup.Group
		for _, refresher := range refreshers {
			racing.Go(func() error { return refresher.try("REFRESH STREAMING TABLE target") })
		}
		writer.do(fmt.Sprintf("INSERT INTO source VALUES (%d)", rounds+round), "OPTIMIZE source")
		check(t, racing.Wait())
	}
	writer.do("REFRESH STREAMING TABLE target")
	writer.sees("SELECT count(*) FROM target", strconv.Itoa(2*rounds))
	writer.sees("SELECT * FROM source EXCEPT ALL SELECT * FROM target")
}

// A crash before the commit leaves data files that the log does not name, and nothing else.
func TestARefreshThatWasNotCommittedIsDoneAgain(t *testing.T) {
	r := newReplicas(t)
	a := r.databricks
	a.do("CREATE TABLE source AS SELECT 1 AS id", "CREATE STREAMING TABLE target AS SELECT * FROM STREAM source",
		"INSERT INTO source VALUES (2)", "REFRESH STREAMING TABLE target")
	commits, err := filepath.Glob(r.disk.OSPath(lake.Tables.Join("*", "_delta_log", "00000000000000000001.json")))
	check(t, err)
	for _, commit := range commits {
		text, err := os.ReadFile(commit)
		check(t, err)
		if bytes.Contains(text, []byte("STREAMING UPDATE")) {
			check(t, os.Remove(commit))
		}
	}
	for _, restarted := range r.engines {
		restarted.Forget()
	}
	a.sees("SELECT * FROM target", "1")
	a.do("REFRESH STREAMING TABLE target", "REFRESH STREAMING TABLE target")
	a.sees("SELECT * FROM target", "1", "2")
}
