package dbt

import (
	"strings"
	"unicode"

	"tarn/internal/fault"
)

// operators are what a shell would act on, outside quotes.
const operators = ";&|<>`"

// arguments splits a command at spaces, with a shell's quotes and backslashes, and gives what follows "dbt".
// Nothing is expanded, and what only a shell could do is refused.
func arguments(command string) ([]string, error) {
	var s splitter
	for _, r := range command {
		if s.quote == 0 && !s.escaped && strings.ContainsRune(operators, r) {
			return nil, fault.Invalidf("The command %q has %q outside quotes. A command is not given to a shell: write each as an entry of its own.", command, r)
		}
		s.take(r)
	}
	s.endWord()
	switch {
	case s.quote != 0 || s.escaped:
		return nil, fault.Invalidf("The command %q ends inside quotes or after a backslash.", command)
	case len(s.words) == 0 || s.words[0] != "dbt":
		return nil, fault.Invalidf("Each command must start with dbt, which %q does not.", command)
	}
	return s.words[1:], nil
}

type splitter struct {
	words []string
	word  []rune
	// inWord is also true after an empty pair of quotes.
	inWord, escaped bool
	quote           rune
}

func (s *splitter) take(r rune) {
	switch {
	case s.escaped:
		if s.quote == '"' && !strings.ContainsRune("\"\\$`\n", r) {
			s.add('\\')
		}
		if s.escaped = false; r != '\n' {
			s.add(r)
		}
	case r == '\\' && s.quote != '\'':
		s.escaped = true
	case s.quote != 0 && r == s.quote:
		s.quote = 0
	case s.quote != 0:
		s.add(r)
	case r == '\'' || r == '"':
		s.quote, s.inWord = r, true
	case unicode.IsSpace(r):
		s.endWord()
	default:
		s.add(r)
	}
}

func (s *splitter) add(r rune) { s.word, s.inWord = append(s.word, r), true }

func (s *splitter) endWord() {
	if s.inWord {
		s.words = append(s.words, string(s.word))
	}
	s.word, s.inWord = nil, false
}
