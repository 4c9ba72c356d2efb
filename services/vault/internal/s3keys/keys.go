package s3keys

import (
	"crypto/rand"
	"regexp"
	"slices"
	"time"

	"tarn/internal/fault"
	"tarn/internal/s3policy"
)

const (
	accessKeyRule  = "3 to 128 letters, digits and _ . @ + -"
	shortestSecret = 8
	longestSecret  = 128
	longestComment = 256
)

var plainAccessKey = regexp.MustCompile(`^[\w.@+-]{3,128}$`)

// Key is a user, whose name is its access key, or a further key of a user.
type Key struct {
	AccessKey string    `json:"access_key"`
	SecretKey string    `json:"secret_key"`
	Disabled  bool      `json:"disabled,omitzero"`
	Updated   time.Time `json:"updated"`
	// Policies names those of a user.
	Policies []string `json:"policies,omitzero"`

	// Parent is the user of a further key. Only such a key has the fields below.
	Parent string `json:"parent,omitzero"`
	// Limit is a policy that must allow a request as well as the user's.
	Limit       string    `json:"limit,omitzero"`
	Expires     time.Time `json:"expires,omitzero"`
	Name        string    `json:"name,omitzero"`
	Description string    `json:"description,omitzero"`
}

// IsUser is false for a further key.
func (k Key) IsUser() bool { return k.Parent == "" }

// Generate gives a random access key and secret key, of capital letters and digits.
func Generate() (accessKey, secretKey string) {
	return rand.Text()[:accessKeyLength], (rand.Text() + rand.Text())[:secretKeyLength]
}

// Key finds a user or a further key.
func (r Records) Key(accessKey string) (key Key, found bool, err error) {
	found, err = r.get(keyKind, accessKey, &key)
	return key, found, err
}

// User fails unless there is such a user.
func (r Records) User(name string) (Key, error) {
	key, found, err := r.Key(name)
	if err == nil && (!found || !key.IsUser()) {
		err = fault.New(fault.NotFound, "XMinioAdminNoSuchUser", "There is no user %q.", name)
	}
	return key, err
}

// KeysOf gives the further keys of a user, or for "" the users.
func (r Records) KeysOf(parent string) ([]Key, error) {
	keys, err := all[Key](r, keyKind)
	return slices.DeleteFunc(keys, func(key Key) bool { return key.Parent != parent }), err
}

// UserNamed gives RootName for the root's access key, and any other name as it is.
func (r Records) UserNamed(name string) string {
	if name == r.store.Root.AccessKey {
		return RootName
	}
	return name
}

// PutKey adds or replaces a key.
func (r Records) PutKey(key Key) error {
	if err := r.checkKey(key); err != nil {
		return err
	}
	key.Updated = r.store.Now().UTC()
	return r.put(keyKind, key.AccessKey, key)
}

func (r Records) checkKey(key Key) error {
	switch {
	case !plainAccessKey.MatchString(key.AccessKey):
		return fault.New(fault.Invalid, "XMinioAdminInvalidAccessKey", "An access key is %s.", accessKeyRule)
	case r.UserNamed(key.AccessKey) == RootName:
		return fault.New(fault.Invalid, "XMinioAdminInvalidAccessKey", "The name %s is taken by the root key.", key.AccessKey)
	case len(key.SecretKey) < shortestSecret || len(key.SecretKey) > longestSecret:
		return fault.New(fault.Invalid, "XMinioAdminInvalidSecretKey", "A secret key has %d to %d characters.", shortestSecret, longestSecret)
	case max(len(key.Name), len(key.Description)) > longestComment:
		return fault.Invalidf("A key's name and its description have at most %d bytes each.", longestComment)
	}
	for _, name := range key.Policies {
		if _, err := r.Policy(name); err != nil {
			return err
		}
	}
	if key.Limit != "" {
		if _, err := s3policy.Parse([]byte(key.Limit)); err != nil {
			return err
		}
	}
	if key.IsUser() || key.Parent == RootName {
		return nil
	}
	_, err := r.User(key.Parent)
	return err
}

// RemoveKey removes a key, and with a user its further keys.
func (r Records) RemoveKey(key Key) error {
	further, err := r.KeysOf(key.AccessKey)
	if err != nil {
		return err
	}
	for _, each := range append(further, key) {
		if err := r.remove(keyKind, each.AccessKey); err != nil {
			return err
		}
	}
	return nil
}
