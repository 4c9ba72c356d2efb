// Package minioadmin answers the calls of MinIO's admin API that manage users, access keys and policies.
// A call is judged and carried out in one transaction. A secret key crosses the vault's boundary only inside a
// body that is encrypted under the caller's own, and no error repeats one.
package minioadmin

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"tarn/internal/fault"
	"tarn/internal/s3policy"
	vaultv1 "tarn/proto/tarn/vault/v1"
	"tarn/services/vault/internal/s3keys"
)

type route struct {
	// action is what the caller must be allowed. Where it is empty, answer asks for itself.
	action     string
	answer     func(*call) (reply any, err error)
	parameters []string
	// encrypted is of the reply.
	encrypted, noContent bool
}

var (
	byAccessKey = []string{"accessKey"}
	byName      = []string{"name"}
)

var routes = map[string]route{
	"PUT add-user":        {action: "CreateUser", answer: addUser, parameters: byAccessKey},
	"GET list-users":      {action: "ListUsers", answer: listUsers, encrypted: true},
	"GET user-info":       {answer: describeUser, parameters: byAccessKey},
	"PUT set-user-status": {answer: setUserStatus, parameters: []string{"accessKey", "status"}},
	"DELETE remove-user":  {action: "DeleteUser", answer: removeUser, parameters: byAccessKey},

	"PUT add-canned-policy":          {action: "CreatePolicy", answer: addPolicy, parameters: byName},
	"GET list-canned-policies":       {action: "ListUserPolicies", answer: listPolicies},
	"GET info-canned-policy":         {action: "GetPolicy", answer: describePolicy, parameters: []string{"name", "v"}},
	"DELETE remove-canned-policy":    {action: "DeletePolicy", answer: removePolicy, parameters: byName},
	"POST idp/builtin/policy/attach": {action: "UpdatePolicyAssociation", answer: attachPolicies, encrypted: true},
	"POST idp/builtin/policy/detach": {action: "UpdatePolicyAssociation", answer: detachPolicies, encrypted: true},

	"PUT add-service-account":       {answer: addKey, encrypted: true},
	"GET list-service-accounts":     {answer: listKeys, parameters: []string{"user"}, encrypted: true},
	"GET list-access-keys-bulk":     {answer: listKeysByUser, parameters: []string{"listType", "users", "all"}, encrypted: true},
	"GET info-service-account":      {answer: describeKey, parameters: byAccessKey, encrypted: true},
	"GET info-access-key":           {answer: describeKey, parameters: byAccessKey, encrypted: true},
	"POST update-service-account":   {answer: updateKey, parameters: byAccessKey, noContent: true},
	"DELETE delete-service-account": {answer: removeKey, parameters: byAccessKey, noContent: true},
}

type call struct {
	s3keys.Records
	caller s3keys.Identity
	rights s3policy.Rights
	query  url.Values
	body   []byte
	now    time.Time
}

// Answer carries out one call.
func Answer(ctx context.Context, store *s3keys.Store, request *vaultv1.AdministerS3Request) (*vaultv1.AdministerS3Response, error) {
	found, query, err := findRoute(request)
	if err != nil {
		return nil, err
	}
	transact := store.Write
	if strings.HasPrefix(request.GetCall(), "GET ") {
		transact = store.Read
	}
	c := &call{query: query, body: request.GetBody(), now: store.Now().UTC()}
	var reply any
	err = transact(ctx, func(records s3keys.Records) (err error) {
		if err = c.begin(records, request.GetCaller(), found.action); err == nil {
			reply, err = found.answer(c)
		}
		return err
	})
	if err != nil || reply == nil {
		return &vaultv1.AdministerS3Response{NoContent: found.noContent}, err
	}
	body, err := json.Marshal(reply)
	if err == nil && found.encrypted {
		body, err = encrypt(argonAES, c.caller.SecretKey, body)
	}
	return &vaultv1.AdministerS3Response{Body: body}, err
}

func findRoute(request *vaultv1.AdministerS3Request) (route, url.Values, error) {
	found, known := routes[request.GetCall()]
	if !known {
		return route{}, nil, fault.NotImplemented("MinIO's admin call %s", request.GetCall())
	}
	query, err := url.ParseQuery(request.GetQuery())
	if err != nil {
		return route{}, nil, fault.Invalidf("The URL's query is malformed: %v.", err)
	}
	for name := range query {
		if !slices.Contains(found.parameters, name) {
			return route{}, nil, fault.NotImplemented("the parameter %q of MinIO's admin call %s", name, request.GetCall())
		}
	}
	return found, query, nil
}

func (c *call) begin(records s3keys.Records, caller *vaultv1.S3Caller, action string) (err error) {
	c.Records = records
	if c.caller, err = records.Identify(caller); err != nil {
		return err
	}
	c.rights, err = s3policy.NewRights(c.caller.User, c.caller.IsRoot(), c.caller.Policies, c.caller.Limit)
	if err != nil || action == "" {
		return err
	}
	return c.allow(action)
}

func (c *call) allow(action string) error {
	return c.rights.Check(s3policy.Request{Action: "admin:" + action})
}

// allowFor also lets users see to their own affairs, unless a policy denies it. A further key has no such
// freedom, or it could make one without its own limit.
func (c *call) allowFor(user, action string) error {
	own := user == c.caller.User && !c.caller.Further
	if own && c.rights.Judge(s3policy.Request{Action: "admin:" + action}) != s3policy.Denied {
		return nil
	}
	if user == s3keys.RootName && !c.caller.IsRoot() {
		return fault.New(fault.Denied, "AccessDenied", "Access Denied: only the root key manages the keys of %s.", user)
	}
	return c.allow(action)
}

// read decrypts the body, and refuses a field that into lacks.
func (c *call) read(into any) error {
	plain, err := decrypt(c.caller.SecretKey, c.body)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(plain))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(into)
	}
	if err != nil {
		return fault.New(fault.Invalid, "XMinioAdminConfigBadJSON", "The body cannot be read: %v.", err)
	}
	return nil
}
