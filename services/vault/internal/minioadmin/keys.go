package minioadmin

import (
	"cmp"
	"encoding/json"
	"time"

	"tarn/internal/fault"
	"tarn/services/vault/internal/s3keys"
)

// never is how MinIO writes that a key does not expire.
var never = time.Unix(0, 0).UTC()

type keyInfo struct {
	AccessKey     string    `json:"accessKey"`
	Parent        string    `json:"parentUser"`
	Status        string    `json:"accountStatus"`
	ImpliedPolicy bool      `json:"impliedPolicy"`
	Policy        string    `json:"policy,omitempty"`
	Name          string    `json:"name,omitempty"`
	Description   string    `json:"description,omitempty"`
	Expires       time.Time `json:"expiration"`
}

func infoOfKey(key s3keys.Key) keyInfo {
	info := keyInfo{
		AccessKey: key.AccessKey, Parent: key.Parent, Status: "on", ImpliedPolicy: key.Limit == "", Policy: key.Limit,
		Name: key.Name, Description: key.Description, Expires: cmp.Or(key.Expires, never),
	}
	if key.Disabled {
		info.Status = "off"
	}
	return info
}

func addKey(c *call) (any, error) {
	var request struct {
		User        string          `json:"targetUser"`
		AccessKey   string          `json:"accessKey"`
		SecretKey   string          `json:"secretKey"`
		Policy      json.RawMessage `json:"policy"`
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Expires     *time.Time      `json:"expiration"`
	}
	if err := c.read(&request); err != nil {
		return nil, err
	}
	accessKey, secretKey := s3keys.Generate()
	key := s3keys.Key{
		AccessKey: cmp.Or(request.AccessKey, accessKey), SecretKey: cmp.Or(request.SecretKey, secretKey),
		Parent: c.userOrCaller(request.User), Limit: string(request.Policy), Name: request.Name, Description: request.Description,
	}
	if err := c.allowFor(key.Parent, "CreateServiceAccount"); err != nil {
		return nil, err
	}
	if _, exists, err := c.Key(key.AccessKey); err != nil || exists {
		return nil, cmp.Or(err, taken(key.AccessKey))
	}
	if err := c.setExpiry(&key, request.Expires); err != nil {
		return nil, err
	}
	credentials := map[string]any{"accessKey": key.AccessKey, "secretKey": key.SecretKey, "expiration": cmp.Or(key.Expires, never)}
	return map[string]any{"credentials": credentials}, c.PutKey(key)
}

func updateKey(c *call) (any, error) {
	key, err := c.namedKey("UpdateServiceAccount")
	if err != nil {
		return nil, err
	}
	var request struct {
		SecretKey   string          `json:"newSecretKey"`
		Status      string          `json:"newStatus"`
		Policy      json.RawMessage `json:"newPolicy"`
		Name        string          `json:"newName"`
		Description string          `json:"newDescription"`
		Expires     *time.Time      `json:"newExpiration"`
	}
	if err := c.read(&request); err != nil {
		return nil, err
	}
	if request.Status != "" {
		if key.Disabled, err = isDisabled(request.Status); err != nil {
			return nil, err
		}
	}
	if err := c.setExpiry(&key, request.Expires); err != nil {
		return nil, err
	}
	key.SecretKey, key.Limit = cmp.Or(request.SecretKey, key.SecretKey), cmp.Or(string(request.Policy), key.Limit)
	key.Name, key.Description = cmp.Or(request.Name, key.Name), cmp.Or(request.Description, key.Description)
	return nil, c.PutKey(key)
}

func (c *call) setExpiry(key *s3keys.Key, expires *time.Time) error {
	switch {
	case expires == nil:
	case expires.IsZero() || expires.Equal(never):
		key.Expires = time.Time{}
	case expires.After(c.now):
		key.Expires = expires.UTC()
	default:
		return fault.Invalidf("The key would expire at %s, which has passed.", expires.Format(time.RFC3339))
	}
	return nil
}

func describeKey(c *call) (any, error) {
	key, err := c.namedKey("ListServiceAccounts")
	return infoOfKey(key), err
}

func removeKey(c *call) (any, error) {
	key, err := c.namedKey("RemoveServiceAccount")
	if err != nil {
		return nil, err
	}
	return nil, c.RemoveKey(key)
}

// namedKey gives the further key that the query names, if the caller may do the action to it.
func (c *call) namedKey(action string) (s3keys.Key, error) {
	accessKey := c.query.Get("accessKey")
	key, _, err := c.Key(accessKey)
	if err == nil {
		err = c.allowFor(key.Parent, action)
	}
	if err == nil && key.Parent == "" {
		err = fault.New(fault.NotFound, "XMinioInvalidIAMCredentials", "No user has an access key %q.", accessKey)
	}
	return key, err
}

func (c *call) userOrCaller(name string) string { return c.UserNamed(cmp.Or(name, c.caller.User)) }
