package token

import (
	"cmp"
	"testing"
)

func TestHideCredentials(t *testing.T) {
	const start = "COPY INTO t FROM 'p' "
	for _, c := range []struct{ text, hidden string }{
		{start + "WITH (CREDENTIAL (K = 'a)', 'L' \"b\") ENCRYPTION (M = f('c'))) FILEFORMAT = CSV", start + "WITH (CREDENTIAL (#) ENCRYPTION (#)) FILEFORMAT = CSV"},
		{start + "credentials /* old form */ ('k' = 'a')", start + "credentials /* old form */ (#)"},
		{start + "WITH (CREDENTIAL (K = 'never closed", start + "WITH (CREDENTIAL (#"},
		{"COPY t FROM 'p' WITH (ENCRYPTION (K = 'a'))", "COPY t FROM 'p' WITH (ENCRYPTION (#))"},
		{`EXECUTE IMMEDIATE "` + start + `WITH (CREDENTIAL (K = 'a'))" USING 1`, "EXECUTE IMMEDIATE # USING 1"},
		{"CREATE USER u PASSWORD = 'a'; UPDATE t SET password = 'b'", "CREATE USER u PASSWORD = #; UPDATE t SET password = 'b'"},
		{"EXECUTE IMMEDIATE $$ ALTER STAGE s SET CREDENTIALS = (K = 'a') $$", "EXECUTE IMMEDIATE #"},
		{"ALTER STAGE s // it's new\nSET CREDENTIALS = (K = 'a' L = 'b')", "ALTER STAGE s // it#)"},
		{"COPY INTO t FROM gcs://b CREDENTIALS = (K = 'a')", "COPY INTO t FROM gcs://b CREDENTIALS = (#)"},
		{text: start + "WITH (CREDENTIAL named)"},
		{text: "COPY INTO credentials (a) FROM 'encryption (old)'"},
		{text: "BEGIN COPY INTO s.encryption (a) FROM 'p'; CREATE TABLE credentials (a INT); END"},
	} {
		if got, want := HideCredentials(c.text, "#"), cmp.Or(c.hidden, c.text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
