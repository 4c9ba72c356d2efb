package databricks

import (
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	dbsql "github.com/databricks/databricks-sql-go"
)

const momentLayout = "2006-01-02 15:04:05.000000"

type suiteCase struct {
	Name  string
	Steps []step
}

type step struct {
	Omit                      bool
	SQL, Error, Cancel, Large string
	Positional                []parameter
	Named                     map[string]parameter
	Columns, Types            []string
	// Rows hold strings and nil.
	Rows    [][]any
	Changed *int64
	Count   int64
	Except  []json.RawMessage
}

type parameter struct{ Type, Value string }

func readSuite(t *testing.T) (cases []suiteCase) {
	written, err := os.ReadFile("../suite.json")
	must(t, err)
	must(t, json.Unmarshal([]byte(strings.ReplaceAll(string(written), "{schema}", os.Getenv("SUITE_SCHEMA"))), &cases))
	return cases
}

// forThisDriver puts the exceptions for Go in place.
func (s step) forThisDriver(t *testing.T) step {
	for _, exception := range s.Except {
		var scope struct{ Drivers []string }
		must(t, json.Unmarshal(exception, &scope))
		if slices.Contains(scope.Drivers, "go") {
			must(t, json.Unmarshal(exception, &s))
		}
	}
	return s
}

func (s step) arguments(t *testing.T) (arguments []any) {
	for _, p := range s.Positional {
		arguments = append(arguments, p.native(t))
	}
	for name, p := range s.Named {
		arguments = append(arguments, sql.Named(name, p.native(t)))
	}
	return arguments
}

// declared are the types that the driver does not infer from a Go value.
var declared = map[string]dbsql.SqlType{
	"TINYINT": dbsql.SqlTinyInt, "SMALLINT": dbsql.SqlSmallInt, "FLOAT": dbsql.SqlFloat, "DECIMAL": dbsql.SqlDecimal, "DATE": dbsql.SqlDate,
}

func (p parameter) native(t *testing.T) (value any) {
	var err error
	switch p.Type {
	case "VOID":
	case "STRING":
		value = p.Value
	case "BOOLEAN":
		value, err = strconv.ParseBool(p.Value)
	case "INT", "BIGINT":
		value, err = strconv.ParseInt(p.Value, 10, 64)
	case "DOUBLE":
		value, err = strconv.ParseFloat(p.Value, 64)
	case "TIMESTAMP":
		value, err = time.Parse(momentLayout, p.Value)
	default:
		value = dbsql.Parameter{Type: declared[p.Type], Value: p.Value}
	}
	must(t, err)
	return value
}

// text prints a value as the suite does.
func text(value any, typeName string) any {
	switch v := value.(type) {
	case nil:
		return nil
	case []byte:
		return hex.EncodeToString(v)
	case float64:
		return strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity").Replace(fmt.Sprint(v))
	case time.Time:
		if typeName == "DATE" {
			return v.Format(time.DateOnly)
		}
		return v.UTC().Format(momentLayout)
	}
	return fmt.Sprint(value)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
