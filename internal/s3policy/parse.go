package s3policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tarn/internal/fault"
)

const (
	version   = "2012-10-17"
	arnPrefix = "arn:aws:s3:::"
	maxBytes  = 20 << 10
)

// Parse reads a policy's JSON. Its error is a fault that names the element at fault.
func Parse(document []byte) (Policy, error) {
	policy, err := parse(document)
	if err != nil && !fault.Is(err, fault.Unimplemented) {
		err = fault.New(fault.Invalid, "MalformedPolicy", "The policy is malformed: %v.", err)
	}
	return policy, err
}

func unsupported(format string, args ...any) error {
	return fault.NotImplemented(format+" in a policy", args...)
}

func parse(document []byte) (policy Policy, err error) {
	if len(document) > maxBytes {
		return nil, fmt.Errorf("it has more than %d bytes", maxBytes)
	}
	var whole json.RawMessage
	if err := json.Unmarshal(document, &whole); err != nil {
		return nil, err
	}
	top, err := members(whole, "a policy", "Version", "Id", "ID", "Statement")
	if err != nil {
		return nil, err
	}
	if text(top["Version"]) != version {
		return nil, fmt.Errorf("its Version must be %q", version)
	}
	statements := oneOrMany(top["Statement"])
	if len(statements) == 0 {
		return nil, errors.New("it has no Statement")
	}
	for i, raw := range statements {
		parsed, err := parseStatement(raw)
		if err != nil {
			return nil, fmt.Errorf("in statement %d, %w", i+1, err)
		}
		policy = append(policy, parsed)
	}
	return policy, nil
}

func parseStatement(raw json.RawMessage) (s statement, err error) {
	elements, err := members(raw, "a user's statement", "Sid", "Effect", "Action", "NotAction", "Resource", "NotResource", "Condition")
	if err != nil {
		return s, err
	}
	effect := text(elements["Effect"])
	if s.deny = effect == "Deny"; !s.deny && effect != "Allow" {
		return s, errors.New(`Effect must be "Allow" or "Deny"`)
	}
	if s.actions, err = parsePatterns(elements, "Action", compileAction); err != nil {
		return s, err
	}
	if elements["Resource"] != nil || elements["NotResource"] != nil || !onlyAdmin(s.actions) {
		if s.resources, err = parsePatterns(elements, "Resource", compileResource); err != nil {
			return s, err
		}
	}
	// The action "*" on some buckets does not make an administrator.
	s.coversServer = onlyAdmin(s.actions) || (!s.resources.except && s.resources.match("", ""))
	if s.actions.except && !s.deny {
		// Nor does "all but deleting", or its holder could attach any other policy.
		s.coversServer = false
	}
	if conditions := elements["Condition"]; conditions != nil {
		s.conditions, err = parseConditions(conditions)
	}
	return s, err
}

// parsePatterns reads an element or its opposite, such as Action or NotAction.
func parsePatterns(elements map[string]json.RawMessage, name string, compile func(string) (pattern, error)) (p patterns, err error) {
	if p.except = elements["Not"+name] != nil; p.except == (elements[name] != nil) {
		return p, fmt.Errorf("there must be either %s or Not%s", name, name)
	}
	if p.except {
		name = "Not" + name
	}
	p.list, err = compileAll(elements[name], name, compile)
	return p, err
}

func compileAll(raw json.RawMessage, name string, compile func(string) (pattern, error)) (list []pattern, err error) {
	for _, item := range oneOrMany(raw) {
		if item[0] != '"' {
			return nil, fmt.Errorf("%s must be a string or a list of strings", name)
		}
		compiled, err := compile(text(item))
		if err != nil {
			return nil, err
		}
		list = append(list, compiled)
	}
	if len(list) == 0 {
		return nil, fmt.Errorf("%s is empty", name)
	}
	return list, nil
}

func compileResource(resource string) (pattern, error) {
	path, isARN := strings.CutPrefix(resource, arnPrefix)
	if resource != "*" && (!isARN || path == "" || path[0] == '/') {
		return nil, fmt.Errorf("the resource %q is not *, %sBUCKET or %sBUCKET/KEY", resource, arnPrefix, arnPrefix)
	}
	return compile(path, true)
}

// members reads a JSON object, whose names must be among known if any are given. encoding/json alone would
// ignore their case, and keep only the last of two with one name.
func members(raw json.RawMessage, what string, known ...string) (map[string]json.RawMessage, error) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if first, err := decoder.Token(); err != nil || first != json.Delim('{') {
		return nil, fmt.Errorf("%s must be a JSON object", what)
	}
	found := map[string]json.RawMessage{}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		name := fmt.Sprint(token)
		if found[name] != nil {
			return nil, fmt.Errorf("%s has %s twice", what, name)
		}
		if known != nil && !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s has no element %q", what, name)
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		found[name] = value
	}
	return found, nil
}

func oneOrMany(raw json.RawMessage) (items []json.RawMessage) {
	if raw != nil && json.Unmarshal(raw, &items) != nil {
		return []json.RawMessage{raw}
	}
	return items
}

// text is empty for anything but a JSON string.
func text(raw json.RawMessage) (value string) {
	_ = json.Unmarshal(raw, &value)
	return value
}
