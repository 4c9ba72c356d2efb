// Package namepattern matches the names of objects against the patterns of listings, in any case.
package namepattern

import (
	"regexp"
	"slices"
	"strings"
)

// Matcher reports whether a name is wanted.
type Matcher func(name string) bool

// All matches every name.
func All(string) bool { return true }

// Show reads a pattern of Spark's SHOW: regular expressions joined by |, in which * is any text. Nil matches all.
func Show(pattern *string) Matcher {
	if pattern == nil {
		return All
	}
	var choices []Matcher
	for choice := range strings.SplitSeq(strings.TrimSpace(*pattern), "|") {
		choices = append(choices, whole(strings.ReplaceAll(choice, "*", ".*")))
	}
	return func(name string) bool {
		return slices.ContainsFunc(choices, func(matches Matcher) bool { return matches(name) })
	}
}

// Like reads a pattern in which % is any text, _ is any character, and a backslash escapes.
func Like(pattern string) Matcher { return like(pattern, "%") }

// JDBC is Like, but takes * for % as Spark's server does. Nil matches all.
func JDBC(pattern *string) Matcher {
	if pattern == nil {
		return All
	}
	return like(*pattern, "%*")
}

func like(pattern, anyText string) Matcher {
	var expression strings.Builder
	escaped := false
	for _, r := range pattern {
		switch {
		case r == '\\' && !escaped:
			escaped = true
			continue
		case strings.ContainsRune(anyText, r) && !escaped:
			expression.WriteString(".*")
		case r == '_' && !escaped:
			expression.WriteString(".")
		default:
			expression.WriteString(regexp.QuoteMeta(string(r)))
		}
		escaped = false
	}
	return whole(expression.String())
}

// whole matches all of a name. As in Spark, text that is no regular expression matches nothing.
func whole(expression string) Matcher {
	compiled, err := regexp.Compile("(?is)^(?:" + expression + ")$")
	return func(name string) bool { return err == nil && compiled.MatchString(name) }
}
