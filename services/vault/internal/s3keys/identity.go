package s3keys

import (
	"tarn/internal/fault"
	"tarn/internal/identity"
	vaultv1 "tarn/proto/tarn/vault/v1"
)

// Identity is who holds a key, and what decides their rights.
type Identity struct {
	User      string
	SecretKey string
	// Further is set if the key is not the user's own.
	Further bool
	// Policies and Limit are documents.
	Policies []string
	Limit    string
}

// IsRoot is also true for a further key of the root.
func (i Identity) IsRoot() bool { return i.User == RootName }

// Identify refuses a key that is unknown, disabled or expired, or whose user is disabled.
func (r Records) Identify(caller *vaultv1.S3Caller) (Identity, error) {
	accessKey := caller.GetAccessKey()
	if root := r.store.Root; accessKey == root.AccessKey {
		return Identity{User: RootName, SecretKey: root.SecretKey}, nil
	}
	key, found, err := r.Key(accessKey)
	switch {
	case err != nil:
		return Identity{}, err
	case !found && caller.GetMayStandIn():
		return standIn(accessKey), nil
	case !found:
		// The key is left out, since a caller may have sent the secret in its place.
		return Identity{}, unusable("The access key does not exist.")
	case key.Disabled:
		return Identity{}, unusable("The access key is disabled.")
	case !key.Expires.IsZero() && !r.store.Now().Before(key.Expires):
		return Identity{}, unusable("The access key has expired.")
	}
	return r.identify(key)
}

func (r Records) identify(key Key) (found Identity, err error) {
	found = Identity{User: key.AccessKey, SecretKey: key.SecretKey, Further: !key.IsUser(), Limit: key.Limit}
	user := key
	if found.Further {
		if found.User = key.Parent; found.IsRoot() {
			return found, nil
		}
		if user, err = r.User(key.Parent); err != nil {
			return Identity{}, err
		}
	}
	if user.Disabled {
		return Identity{}, unusable("The user of the access key is disabled.")
	}
	for _, name := range user.Policies {
		policy, err := r.Policy(name)
		if err != nil {
			return Identity{}, err
		}
		found.Policies = append(found.Policies, string(policy.Document))
	}
	return found, nil
}

// standIn guesses the secret of a key that was never stored, without which no admin call can be read:
// it is the one that `tarn connect` prints, or else the access key again, as in minioadmin:minioadmin.
func standIn(accessKey string) Identity {
	if accessKey == identity.AnyAccessKey {
		return Identity{User: RootName, SecretKey: identity.AnySecretKey}
	}
	return Identity{User: RootName, SecretKey: accessKey}
}

func unusable(message string) error {
	return fault.New(fault.Denied, "InvalidAccessKeyId", "%s", message)
}
