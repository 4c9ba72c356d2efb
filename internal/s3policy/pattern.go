package s3policy

import (
	"fmt"
	"slices"
	"strings"
)

// pattern is text in which these stand for more than themselves. No character is negative.
type pattern []rune

const (
	anyText rune = -1 - iota
	anyCharacter
	userName
)

var variables = map[string]rune{"aws:username": userName, "*": '*', "?": '?', "$": '$'}

// compile reads ${variables}, and also * and ? if wild is set.
func compile(text string, wild bool) (compiled pattern, err error) {
	for rest := text; rest != ""; {
		plain, after, found := strings.Cut(rest, "${")
		for _, r := range plain {
			switch {
			case wild && r == '*':
				r = anyText
			case wild && r == '?':
				r = anyCharacter
			}
			compiled = append(compiled, r)
		}
		if !found {
			break
		}
		name, after, closed := strings.Cut(after, "}")
		meaning, known := variables[strings.ToLower(name)]
		if !closed {
			return nil, fmt.Errorf("%q has a ${ without its }", text)
		}
		if !known {
			return nil, unsupported("the variable ${%s}", name)
		}
		compiled, rest = append(compiled, meaning), after
	}
	return compiled, nil
}

// match takes at most the product of the two lengths in steps, since it only ever returns to the last star.
func (p pattern) match(subject, user string) bool {
	want, text := p.withUser(user), []rune(subject)
	at, read := 0, 0
	star, starRead := -1, 0
	for read < len(text) {
		switch {
		case at < len(want) && want[at] == anyText:
			star, starRead = at, read
			at++
		case at < len(want) && (want[at] == anyCharacter || want[at] == text[read]):
			at++
			read++
		case star >= 0:
			starRead++
			at, read = star+1, starRead
		default:
			return false
		}
	}
	return !slices.ContainsFunc(want[at:], func(r rune) bool { return r != anyText })
}

func (p pattern) withUser(user string) pattern {
	at := slices.Index(p, userName)
	if at < 0 {
		return p
	}
	return slices.Concat(p[:at], pattern(user), p[at+1:].withUser(user))
}
