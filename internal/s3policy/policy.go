// Package s3policy reads and evaluates the IAM policies of S3's users. Parse refuses every element that Judge
// could not evaluate, so a stored policy never means less than it says. Nothing is allowed unless a statement
// allows it, and a Deny wins over any Allow.
package s3policy

import (
	"slices"
	"strings"
)

// Policy is a list of statements. Appending one policy to another gives the rights of a user who has both.
type Policy []statement

// Request is one thing that a user wants to do.
type Request struct {
	User string
	// Action is a name such as s3:GetObject.
	Action string
	// Key is empty for an action on a bucket, and Bucket too for one on the whole server.
	Bucket, Key string
	// Listing has the parameters "prefix" and "delimiter", if the request is a listing that gives them.
	Listing map[string]string
}

// Verdict is what a policy says of a request.
type Verdict int

// The verdicts. Only Allowed lets a request through.
const (
	Unmentioned Verdict = iota
	Allowed
	Denied
)

type statement struct {
	deny               bool
	actions, resources patterns
	conditions         []condition
	// coversServer is whether it is about the whole server, as admin actions are, and not about some buckets.
	coversServer bool
}

// patterns matches what any of its list matches, or with except, what none does.
type patterns struct {
	list   []pattern
	except bool
}

func (p patterns) match(text, user string) bool {
	return slices.ContainsFunc(p.list, func(one pattern) bool { return one.match(text, user) }) != p.except
}

// Judge evaluates a request.
func (p Policy) Judge(request Request) Verdict {
	verdict := Unmentioned
	for _, s := range p {
		switch {
		case !s.applies(request):
		case s.deny:
			return Denied
		default:
			verdict = Allowed
		}
	}
	return verdict
}

func (s statement) applies(request Request) bool {
	if !s.actions.match(strings.ToLower(request.Action), request.User) {
		return false
	}
	covered := s.coversServer
	if !strings.HasPrefix(request.Action, adminPrefix) {
		covered = s.resources.match(request.path(), request.User)
	}
	return covered && !slices.ContainsFunc(s.conditions, func(c condition) bool { return !c.holds(request) })
}

func (r Request) path() string {
	if r.Key == "" {
		return r.Bucket
	}
	return r.Bucket + "/" + r.Key
}

// Resource gives the ARN of what the request is about.
func (r Request) Resource() string {
	if r.Bucket == "" {
		return arnPrefix + "*"
	}
	return arnPrefix + r.path()
}
