package token

import (
	"strings"
	"unicode/utf8"
)

// Snowflake is the dialect of Snowflake SQL.
var Snowflake = &Dialect{
	NameQuote:    '"',
	StringQuotes: `'`,
	Symbols:      []string{"->>", "<>", "<=", ">=", "=>", "!=", "||", "::", ":=", "->", "**"},
	snowflake:    true,
}

// snowflakeBlankLength is blankLength where // starts a comment too, and no comment nests or continues.
func snowflakeBlankLength(text string) int {
	switch {
	case strings.HasPrefix(text, "--"), strings.HasPrefix(text, "//"):
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			return end
		}
		return len(text)
	case strings.HasPrefix(text, "/*"):
		if inner := strings.Index(text[2:], "*/"); inner >= 0 {
			return inner + len("/**/")
		}
		return 0
	}
	return blankLength(text)
}

// measureSnowflake measures the tokens that Databricks lacks or reads otherwise. For any other it gives 0.
func measureSnowflake(text string) (Kind, int) {
	switch first := text[0]; {
	case first == '@':
		return Location, locationLength(text)
	case startsURL(text, "file://"), startsURL(text, "s3://"):
		return Location, fileLength(text)
	case first == '$' && dollarWordLength(text[1:]) > 0 && text[1] != '$':
		return Variable, 1 + dollarWordLength(text[1:])
	case first >= '0' && first <= '9':
		return Number, snowflakeNumberLength(text)
	case first != '$' && wordLength(text) > 0:
		return Word, dollarWordLength(text)
	}
	return Illegal, 0
}

// startsURL matches a URL without quotes, whose slashes would otherwise start a comment.
func startsURL(text, scheme string) bool {
	return len(text) > len(scheme) && strings.EqualFold(text[:len(scheme)], scheme)
}

// dollarWordLength is wordLength for words that may hold a dollar sign, as METADATA$ACTION does.
func dollarWordLength(text string) int {
	length := wordLength(text)
	for length > 0 && length < len(text) && text[length] == '$' {
		length += 1 + wordLength(text[length+1:])
	}
	return length
}

// snowflakeNumberLength ends a number at the first letter, since no name starts with a digit.
func snowflakeNumberLength(text string) int {
	end := skipDigits(text, 0)
	if strings.HasPrefix(text[end:], ".") {
		end = skipDigits(text, end+1)
	}
	return skipExponent(text, end)
}

// locationLength measures @stage/path, whose names may be in quotes.
func locationLength(text string) int {
	quoted := false
	for i, r := range text {
		switch {
		case r == '"':
			quoted = !quoted
		case !quoted && r < utf8.RuneSelf && strings.ContainsRune(" \t\r\n;,()'", r):
			return i
		}
	}
	return len(text)
}

func fileLength(text string) int {
	if end := strings.IndexAny(text, " \t\r\n;'"); end >= 0 {
		return end
	}
	return len(text)
}

var snowflakeEscapes = map[byte]string{'0': "\x00", 'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t"}

// decodeSnowflakeEscape is decodeEscape for Snowflake, where \xhh and \ooo are code points.
func decodeSnowflakeEscape(text string) (string, int) {
	if r, ok := codePoint(text, `\x`, 2, 16); ok {
		return string(r), 4
	}
	if r, ok := codePoint(text, `\`, 3, 8); ok {
		return string(r), 4
	}
	if text[1] == 'u' {
		return decodeEscape(text)
	}
	if meaning, ok := snowflakeEscapes[text[1]]; ok {
		return meaning, 2
	}
	return text[1:2], 2
}
