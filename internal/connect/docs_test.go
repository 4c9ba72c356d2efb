package connect

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the clients' sections of docs/connect.md")

const (
	page = "../../docs/connect.md"
	// marker ends the part of the page that is written by hand.
	marker = "<!-- The rest is written by `go test ./internal/connect -update`. -->\n"
)

func TestTheDocsShowEverySnippet(t *testing.T) {
	written, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(written), marker)
	want := introduction + marker + sections(examples(t))
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if string(written) != want {
		t.Error("docs/connect.md is stale: run `go test ./internal/connect -update`")
	}
}

// examples are the snippets of a Tarn at its default address.
func examples(t *testing.T) []Snippet {
	t.Helper()
	target := Target{URL: "http://localhost:8000", Authority: "-----BEGIN CERTIFICATE-----\n..."}
	plain, err := Snippets(target)
	if err != nil {
		t.Fatal(err)
	}
	target.URL = "https://localhost:8000"
	secure, err := Snippets(target)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(plain, secure[:1])
}

func sections(snippets []Snippet) string {
	var text strings.Builder
	group := ""
	for _, s := range snippets {
		if s.Group != group {
			group = s.Group
			fmt.Fprintf(&text, "\n## %s\n", group)
		}
		fmt.Fprintf(&text, "\n### `%s`: %s\n\n%s\n", s.ID, s.Title, s.Summary)
		for _, line := range [][2]string{
			{"Install with `%s`.\n", s.Install}, {"First run `%s`.\n", s.Environment}, {"Add it to `%s`.\n", s.File}, {"Give it to %s.\n", s.Use},
		} {
			if line[1] != "" {
				fmt.Fprintf(&text, line[0], line[1])
			}
		}
		fmt.Fprintf(&text, "\n```%s\n%s```\n", s.Language, s.Code)
	}
	return text.String()
}
