package s3policy

import (
	"encoding/json"
	"fmt"
	"strings"
)

type condition struct {
	value  func(Request) (value string, present bool)
	values patterns
	// ifExists makes it hold for a request that lacks the key.
	ifExists bool
}

var operators = map[string]struct{ wild, negated bool }{
	"StringEquals":    {},
	"StringNotEquals": {negated: true},
	"StringLike":      {wild: true},
	"StringNotLike":   {wild: true, negated: true},
}

var conditionKeys = map[string]func(Request) (string, bool){
	"s3:prefix":    ofListing("prefix"),
	"s3:delimiter": ofListing("delimiter"),
	"aws:username": func(r Request) (string, bool) { return r.User, true },
}

func ofListing(parameter string) func(Request) (string, bool) {
	return func(r Request) (string, bool) {
		value, present := r.Listing[parameter]
		return value, present
	}
}

func (c condition) holds(request Request) bool {
	value, present := c.value(request)
	if !present {
		return c.ifExists || c.values.except
	}
	return c.values.match(value, request.User)
}

func parseConditions(raw json.RawMessage) (all []condition, err error) {
	byOperator, err := members(raw, "Condition")
	if err != nil {
		return nil, err
	}
	for operator, tests := range byOperator {
		byKey, err := members(tests, operator)
		if err != nil {
			return nil, err
		}
		if len(byKey) == 0 {
			return nil, fmt.Errorf("%s names no key", operator)
		}
		for key, values := range byKey {
			parsed, err := parseCondition(operator, key, values)
			if err != nil {
				return nil, err
			}
			all = append(all, parsed)
		}
	}
	return all, nil
}

func parseCondition(operator, key string, values json.RawMessage) (condition, error) {
	base, ifExists := strings.CutSuffix(operator, "IfExists")
	kind, known := operators[base]
	if !known {
		return condition{}, unsupported("the condition operator %s", operator)
	}
	value, known := conditionKeys[strings.ToLower(key)]
	if !known {
		return condition{}, unsupported("the condition key %s", key)
	}
	list, err := compileAll(values, key, func(text string) (pattern, error) { return compile(text, kind.wild) })
	return condition{value: value, values: patterns{list: list, except: kind.negated}, ifExists: ifExists}, err
}
