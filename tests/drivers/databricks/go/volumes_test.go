package databricks

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/databricks/databricks-sql-go/driverctx"
)

func TestAFileGoesUpComesBackAndIsRemoved(t *testing.T) {
	session, folder := connect(t), t.TempDir()
	ctx := driverctx.NewContextWithStagingInfo(t.Context(), []string{folder})
	up, down := filepath.Join(folder, "up"), filepath.Join(folder, "down")
	remote := "/Volumes/main/" + os.Getenv("SUITE_SCHEMA") + "/files/a b/é.bin"
	content, get := []byte{0, 255, 10}, fmt.Sprintf("GET '%s' TO '%s'", remote, down)
	must(t, os.WriteFile(up, content, 0o600))

	for _, text := range []string{"CREATE VOLUME files", fmt.Sprintf("PUT '%s' INTO '%s'", up, remote), get, "REMOVE '" + remote + "'"} {
		_, err := session.ExecContext(ctx, text)
		must(t, err)
	}
	got, err := os.ReadFile(down)
	must(t, err)
	expect(t, "the file", got, content)
	if _, err := session.ExecContext(ctx, get); err == nil {
		t.Error("a removed file was fetched")
	}
}
