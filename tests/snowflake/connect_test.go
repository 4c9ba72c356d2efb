package snowflake

import (
	"database/sql"
	"os/exec"
	"strings"
	"testing"
)

func TestTheDSNOfTarnConnect(t *testing.T) {
	dsn, err := exec.CommandContext(t.Context(), shared.command.Path, "connect", "snowflake-go", "--url", "http://"+shared.address).Output()
	must(t, err)
	pool, err := sql.Open("snowflake", strings.TrimSpace(string(dsn)))
	must(t, err)
	defer func() { _ = pool.Close() }()
	var place string
	must(t, pool.QueryRowContext(t.Context(), "SELECT current_database() || '.' || current_schema()").Scan(&place))
	if place != "MAIN.DEFAULT" {
		t.Errorf("the session is in %s", place)
	}
}
