package token

import (
	"cmp"
	"slices"
	"strings"
)

// HideCredentials puts mask in place of the inline credentials and encryption keys of COPY INTO,
// and of the password in Snowflake's CREATE USER and ALTER USER.
// It goes by tokens, since the text need not parse. A string that holds such a statement is hidden whole.
// The dialects' comments and strings differ, and it hides what either would take for a secret.
func HideCredentials(text, mask string) string {
	if upper := strings.ToUpper(text); !strings.Contains(upper, "CREDENTIAL") && !strings.Contains(upper, "ENCRYPTION") && !strings.Contains(upper, "PASSWORD") {
		return text
	}
	spans := append(secretSpans(Databricks, text), secretSpans(Snowflake, text)...)
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var out strings.Builder
	done := 0
	for i, secret := range spans {
		if i == 0 || secret.from > done {
			out.WriteString(text[done:secret.from] + mask)
		}
		done = max(done, secret.to)
	}
	return out.String() + text[done:]
}

// span is a range of a text's bytes.
type span struct{ from, to int }

func secretSpans(dialect *Dialect, text string) (spans []span) {
	hide := func(from, to int) { spans = append(spans, span{from, to}) }
	// Elsewhere the same words may name a table, before a list of its columns.
	var copying, ofUser bool
	var earlier, last string
	scanner := NewScanner(dialect, text)
	for next := scanner.Next(); next.Kind != EOF; next = scanner.Next() {
		switch {
		case last == "COPY" && next.Key == "INTO", last == "WITH" && next.Key == "(":
			copying = true
		case next.Key == ";":
			copying, ofUser = false, false
		case next.Key == "USER" && (last == "CREATE" || last == "REPLACE" || last == "ALTER"):
			ofUser = true
		case ofUser && earlier == "PASSWORD" && last == "=":
			hide(next.Offset, next.End())
		case copying && next.Key == "(" && startsCredentials(last) && earlier != "INTO" && earlier != ".":
			hide(next.End(), scanner.skipToClosingParen())
		case next.Key == "(" && last == "=" && startsCredentials(earlier) && scanner.startsOption():
			hide(next.End(), scanner.skipToClosingParen())
		case next.Kind == String && len(secretSpans(dialect, next.Value())) > 0:
			hide(next.Offset, next.End())
		}
		earlier, last = last, next.Key
	}
	return spans
}

func startsCredentials(key string) bool {
	return key == "CREDENTIAL" || key == "CREDENTIALS" || key == "ENCRYPTION"
}

// startsOption reports whether KEY = comes next, as in Snowflake's CREDENTIALS = (AWS_KEY_ID = ...).
func (s *Scanner) startsOption() bool {
	ahead := *s
	return ahead.Next().Kind == Word && ahead.Next().Key == "="
}

// skipToClosingParen gives the offset of the parenthesis that closes an open one, or else the end of the text.
func (s *Scanner) skipToClosingParen() int {
	for depth := 1; ; {
		next := s.Next()
		switch next.Key {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth == 0 || next.Kind == EOF {
			return next.Offset
		}
	}
}
