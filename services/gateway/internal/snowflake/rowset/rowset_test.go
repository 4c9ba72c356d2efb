package rowset

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"tarn/internal/sql/arrowschema"
	"tarn/internal/sql/types"
)

// batchesOf holds a column's values, given as a JSON array, as two batches.
func batchesOf(t *testing.T, fields []types.Field, values string) array.RecordReader {
	t.Helper()
	schema := arrowschema.Of(fields)
	column, _, err := array.FromJSON(memory.DefaultAllocator, schema.Field(0).Type, strings.NewReader(values))
	if err != nil {
		t.Fatal(err)
	}
	whole := array.NewRecordBatch(schema, []arrow.Array{column}, int64(column.Len()))
	batches, err := array.NewRecordReader(schema, []arrow.RecordBatch{whole.NewSlice(0, 1), whole.NewSlice(1, whole.NumRows())})
	if err != nil {
		t.Fatal(err)
	}
	return batches
}

func TestEncodings(t *testing.T) {
	wholeSeconds := types.Type{Kind: types.KindTime, DroppedDigits: 9}
	for _, test := range []struct {
		kind                types.Type
		values, json, arrow string
	}{
		{types.BigInt, `[-128, 127, null]`, `["-128"],["127"],[null]`, `int8 [-128 127 (null)]`},
		{types.Int, `[-129, 0]`, `["-129"],["0"]`, `int16 [-129 0]`},
		{types.Decimal(38, 2), `["-0.05", "21474836.48"]`, `["-0.05"],["21474836.48"]`, `int64 [-5 2147483648]`},
		{types.Number, `["9223372036854775808", "1"]`, `["9223372036854775808"],["1"]`, `decimal(38, 0) [9223372036854775808 1]`},
		{types.Float, `[0.5, "-Inf", "NaN"]`, `["0.5"],["-inf"],["NaN"]`, `float64 [0.5 -Inf NaN]`},
		{types.Double, `[1e6, 1e300]`, `["1000000"],["1e+300"]`, `float64 [1e+06 1e+300]`},
		{types.Null, `[null, null]`, `[null],[null]`, `utf8 [(null) (null)]`},
		{types.JSON, `["[1]", null]`, `["[\n  1\n]"],[null]`, `utf8 ["[\n  1\n]" (null)]`},
		{wholeSeconds, `["00:01:01", "00:00:00"]`, `["61"],["0"]`, `int64 [61 0]`},
		{types.TimestampNTZ, `[-1500000, 0]`, `["-1.500000000"],["0.000000000"]`, `{[-2 0] [500000000 0]}`},
		{types.TimestampTZ, `[{"utc": 1, "offset": -90}, null]`, `["0.000001000 1350"],[null]`, `{[0 (null)] [1000 (null)] [1350 (null)]}`},
	} {
		e := Encoder{Fields: []types.Field{{Name: "A", Type: test.kind}}, Indent: 2}
		if got, err := e.AppendJSON(nil, batchesOf(t, e.Fields, test.values)); err != nil || string(got) != test.json {
			t.Errorf("%s as JSON: got %s, %v", test.values, got, err)
		}
		stream, err := e.AppendArrow(nil, batchesOf(t, e.Fields, test.values))
		if err != nil {
			t.Fatal(err)
		}
		sent, err := ipc.NewReader(bytes.NewReader(stream))
		if err != nil || !sent.Next() {
			t.Fatalf("%s: no batch: %v", test.values, err)
		}
		column := sent.RecordBatch().Column(0)
		if got := fmt.Sprint(column.DataType(), " ", column); !strings.HasSuffix(got, test.arrow) {
			t.Errorf("%s as Arrow: got %s", test.values, got)
		}
	}
}

func TestDecimalsThatTheWarehouseHasNarrowed(t *testing.T) {
	stored := func() array.RecordReader {
		return batchesOf(t, []types.Field{{Name: "A", Type: types.SmallInt}}, `[-5, null, 300]`)
	}
	e := Encoder{Fields: []types.Field{{Name: "A", Type: types.Decimal(38, 12)}}}
	if got, err := e.AppendJSON(nil, stored()); err != nil || string(got) != `["-0.000000000005"],[null],["0.000000000300"]` {
		t.Errorf("as JSON: got %s, %v", got, err)
	}
	for layout, want := range map[Layout]string{"": "int16 -5 (null) 300", "n": "int64 -5 (null) 300", "w": "decimal(38, 12) -5e-12 (null) 3e-10"} {
		e.Layout = layout
		stream, err := e.AppendArrow(nil, stored())
		if err != nil {
			t.Fatal(err)
		}
		sent, err := ipc.NewReader(bytes.NewReader(stream))
		if err != nil || !sent.Next() {
			t.Fatalf("no batch: %v", err)
		}
		column := sent.RecordBatch().Column(0)
		if got := fmt.Sprintf("%s %s %s %s", column.DataType(), column.ValueStr(0), column.ValueStr(1), column.ValueStr(2)); got != want {
			t.Errorf("in the layout %q: got %s", layout, got)
		}
	}
}
