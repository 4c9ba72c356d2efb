package querytags

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Tags{
		"":                    nil,
		" , :x,":              nil,
		"a:1, flag ,a: 2":     {{"a", "2"}, {"flag", ""}},
		`url:h\://x\,y:z,é:\`: {{"url", "h://x,y:z"}, {"é", `\`}},
		`a\\:b\\,c`:           {{`a\`, `b\`}, {"c", ""}},
	} {
		if got := Parse(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
