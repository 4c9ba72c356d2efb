// Command latency times gosnowflake against the server on a loopback port, for benchmarks/snowflake_latency.py.
//
// It reads the table B.S.WIDE, and prints medians in milliseconds as JSON.
package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/snowflakedb/gosnowflake"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: latency PORT")
	}
	if err := measure(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func measure(port string) error {
	// Left alone, the driver probes cloud metadata addresses.
	if err := errors.Join(os.Setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true"), os.Setenv("AWS_EC2_METADATA_DISABLED", "true")); err != nil {
		return err
	}
	_ = gosnowflake.GetLogger().SetLogLevel("fatal")
	pool, err := sql.Open("snowflake", "any:any@127.0.0.1:"+port+"/B/S?account=any&protocol=http&disableOCSPChecks=true&disableTelemetry=true")
	if err != nil {
		return err
	}
	defer func() { _ = pool.Close() }()
	ping, err := medianMillis(pool, 300, "SELECT 1", 1)
	if err != nil {
		return err
	}
	fetch, err := medianMillis(pool, 15, "SELECT * FROM wide", 100_000)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]float64{"go_select_1": ping, "go_fetch_100k_rows": fetch})
}

func medianMillis(pool *sql.DB, runs int, query string, want int) (float64, error) {
	var took []time.Duration
	for range runs {
		began := time.Now()
		count, err := countRows(pool, query)
		if err != nil {
			return 0, err
		}
		if count != want {
			return 0, fmt.Errorf("%s gave %d rows, not %d", query, count, want)
		}
		took = append(took, time.Since(began))
	}
	slices.Sort(took)
	return float64(took[runs/2].Round(10*time.Microsecond)) / float64(time.Millisecond), nil
}

func countRows(pool *sql.DB, query string) (count int, err error) {
	rows, err := pool.Query(query)
	if err != nil {
		return 0, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		count++
	}
	return count, rows.Err()
}
