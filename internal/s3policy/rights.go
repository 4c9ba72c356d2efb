package s3policy

import "tarn/internal/fault"

// Rights is all that decides what one key may do.
type Rights struct {
	// User owns the key.
	User string
	// Root is allowed everything that the key's Limit allows.
	Root   bool
	Policy Policy
	// Limit narrows the rights of one key below its user's. It may be nil.
	Limit Policy
}

// NewRights parses a user's policies, and the limit of the key, which may be empty.
func NewRights(user string, root bool, documents []string, limit string) (rights Rights, err error) {
	rights = Rights{User: user, Root: root}
	for _, document := range documents {
		policy, err := Parse([]byte(document))
		if err != nil {
			return Rights{}, err
		}
		rights.Policy = append(rights.Policy, policy...)
	}
	if limit != "" {
		if rights.Limit, err = Parse([]byte(limit)); err != nil {
			return Rights{}, err
		}
	}
	return rights, nil
}

// Judge evaluates a request as the key's user. Both the policy and the limit must allow it.
func (r Rights) Judge(request Request) Verdict {
	request.User = r.User
	verdict := Allowed
	if !r.Root {
		verdict = r.Policy.Judge(request)
	}
	if r.Limit != nil && verdict != Denied {
		if limited := r.Limit.Judge(request); limited != Allowed {
			return limited
		}
	}
	return verdict
}

// Check returns AccessDenied, with the cause, unless the request is allowed.
func (r Rights) Check(request Request) error {
	cause := "no policy allows it"
	switch r.Judge(request) {
	case Allowed:
		return nil
	case Denied:
		cause = "a policy denies it"
	}
	return fault.New(fault.Denied, "AccessDenied", "Access Denied: %s may not do %s on %s, because %s.", r.User, request.Action, request.Resource(), cause)
}
