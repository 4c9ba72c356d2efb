package schema

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tarn/internal/delta"
)

func parse(t *testing.T, text string) (s Schema) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestASchemaSurvivesDelta(t *testing.T) {
	given := parse(t, `{"type": "struct", "fields": [
		{"id": 4, "name": "unit price", "required": true, "type": "decimal(9, 2)", "doc": "In euros"},
		{"id": 2, "name": "m", "required": false, "type": {"type": "map", "key-id": 7, "key": "string", "value-id": 8, "value-required": true,
			"value": {"type": "list", "element-id": 9, "element-required": false,
				"element": {"type": "struct", "fields": [{"id": 11, "name": "at", "required": false, "type": "timestamptz"}]}}}}]}`)
	fields, err := ToDelta(given.Fields)
	if err != nil {
		t.Fatal(err)
	}
	table := &delta.Table{Schema: fields, Metadata: delta.Metadata{Configuration: map[string]string{delta.MappingProperty: "id"}}}
	text, err := json.Marshal(Number([]*delta.Table{table}).Schemas[0])
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(given, parse(t, string(text))); diff != "" {
		t.Error(diff)
	}
}

func TestTypesThatDeltaLacksAreNamed(t *testing.T) {
	for _, name := range []string{"uuid", "time", "fixed[4]", "timestamp_ns", "decimal(39, 0)"} {
		if _, err := ToDelta([]Field{{ID: 1, Name: "c", Type: Type{Name: name}}}); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestFieldsAreNumberedAsTheyAppear(t *testing.T) {
	var tables []*delta.Table
	for _, columns := range []string{"a:integer b:string", "c:date a:long b:string", "a:string b:string", "a:string b:string"} {
		table := &delta.Table{}
		for column := range strings.FieldsSeq(columns) {
			name, kind, _ := strings.Cut(column, ":")
			table.Schema = append(table.Schema, delta.Field{Name: name, Type: delta.Type{Name: kind}})
		}
		tables = append(tables, table)
	}
	history := Number(tables)
	var got [][]int
	for _, s := range history.Schemas {
		ids := []int{s.ID}
		Walk(s.Fields, func(f *Field) { ids = append(ids, f.ID) })
		got = append(got, ids)
	}
	if diff := cmp.Diff([][]int{{0, 1, 2}, {1, 3, 1, 2}, {2, 4, 2}, {2, 4, 2}}, got); diff != "" {
		t.Errorf("the id of each schema, and then of its fields: %s", diff)
	}
	want := []Mapped{{ID: 2, Names: []string{"b"}}, {ID: 3, Names: []string{"c"}}, {ID: 4, Names: []string{"a"}}}
	if diff := cmp.Diff(want, history.Mapping); diff != "" {
		t.Error(diff)
	}
}
