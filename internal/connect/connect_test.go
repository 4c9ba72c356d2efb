package connect

import (
	"slices"
	"strings"
	"testing"
)

func TestRefusesWhatWouldNotStayText(t *testing.T) {
	for _, target := range []Target{
		{URL: "http://localhost:8000/it's"}, {URL: "http://a'b"}, {URL: "localhost"}, {URL: "http://localhost", WarehouseID: "a'b"},
		{URL: "http://localhost", Catalog: "a;ssl=1"}, {URL: "http://localhost", Schema: "a\nb"},
	} {
		if _, err := Snippets(target); err == nil {
			t.Errorf("%+v was taken", target)
		}
	}
}

func TestSaysWhatTheServerLacks(t *testing.T) {
	snippets, err := Snippets(Target{URL: "https://tarn.localhost"})
	if err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]string{"curl": "no SQL warehouse", "delta-rs": "no table", "airflow": `"port": 443`} {
		snippet := snippets[slices.IndexFunc(snippets, func(s Snippet) bool { return s.ID == id })]
		if !strings.Contains(snippet.Note+snippet.Code, want) {
			t.Errorf("%s lacks %q: %+v", id, want, snippet)
		}
	}
}
