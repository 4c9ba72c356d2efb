package dbt

import (
	"slices"
	"testing"

	"tarn/internal/fault"
)

func TestACommandIsSplitAndNeverExpanded(t *testing.T) {
	for command, want := range map[string][]string{
		"  dbt   run ":                       {"run"},
		`dbt run --vars '{"a": "b; c"}'`:     {"run", "--vars", `{"a": "b; c"}`},
		`dbt run --vars "{\"a\": \"\d\"}"`:   {"run", "--vars", `{"a": "\d"}`},
		`dbt ls -s a\ b '' x"y z" $HOME * ~`: {"ls", "-s", "a b", "", "xy z", "$HOME", "*", "~"},
		"dbt run \\\n  -s a":                 {"run", "-s", "a"},
	} {
		if got, err := arguments(command); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v; want %q", command, got, err, want)
		}
	}
	for _, command := range []string{"", "ls", "dbtx run", "./dbt run", "dbt run; ls", "dbt run && dbt test", "dbt ls > out", "dbt `ls`", "dbt 'run", `dbt run\`} {
		if got, err := arguments(command); !fault.Is(err, fault.Invalid) {
			t.Errorf("%q: got %q, %v", command, got, err)
		}
	}
}
