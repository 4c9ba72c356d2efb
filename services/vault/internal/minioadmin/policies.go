package minioadmin

import (
	"encoding/json"
	"slices"

	"tarn/internal/fault"
)

func addPolicy(c *call) (any, error) { return nil, c.PutPolicy(c.query.Get("name"), c.body) }

func removePolicy(c *call) (any, error) { return nil, c.RemovePolicy(c.query.Get("name")) }

func listPolicies(c *call) (any, error) {
	policies, err := c.Policies()
	documents := map[string]json.RawMessage{}
	for _, policy := range policies {
		documents[policy.Name] = policy.Document
	}
	return documents, err
}

func describePolicy(c *call) (any, error) {
	policy, err := c.Policy(c.query.Get("name"))
	if c.query.Get("v") != "2" {
		return policy.Document, err
	}
	return map[string]any{"PolicyName": policy.Name, "Policy": policy.Document, "CreateDate": policy.Created, "UpdateDate": policy.Updated}, err
}

func attachPolicies(c *call) (any, error) { return associate(c, true, "policiesAttached") }

func detachPolicies(c *call) (any, error) { return associate(c, false, "policiesDetached") }

// associate may be repeated, so that a script which sets Tarn up can run twice.
func associate(c *call, attach bool, replyField string) (any, error) {
	var request struct {
		Policies []string `json:"policies"`
		User     string   `json:"user"`
		Group    string   `json:"group"`
	}
	if err := c.read(&request); err != nil {
		return nil, err
	}
	if request.Group != "" {
		return nil, fault.NotImplemented("groups of S3 users")
	}
	user, err := c.User(request.User)
	if err != nil {
		return nil, err
	}
	for _, name := range request.Policies {
		if _, err := c.Policy(name); err != nil {
			return nil, err
		}
		user.Policies = slices.DeleteFunc(user.Policies, func(held string) bool { return held == name })
		if attach {
			user.Policies = append(user.Policies, name)
		}
	}
	slices.Sort(user.Policies)
	return map[string]any{replyField: request.Policies, "updatedAt": c.now}, c.PutKey(user)
}
