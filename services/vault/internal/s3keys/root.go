package s3keys

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"errors"
	"regexp"

	"tarn/services/vault/internal/seal"
)

// RootName is the user of the root key, and a name that no other may take.
const RootName = "root"

// The lengths of generated keys, which are those of AWS.
const (
	accessKeyLength = 20
	secretKeyLength = 40
)

// Root is the key that may do everything. It is never stored, so it outlasts a reset.
type Root struct{ AccessKey, SecretKey string }

// The root key goes between quotes into the settings of clients.
var quotable = regexp.MustCompile(`^[\w!#$%&()*+,./:;<=>?@^{|}~-]{8,128}$`)

// Check refuses a root key that the user chose badly. Its error does not repeat the key.
func (r Root) Check() error {
	switch {
	case r.AccessKey == "" || r.SecretKey == "":
		return errors.New("S3's root key needs both --s3-root-access-key and --s3-root-secret-key")
	case !plainAccessKey.MatchString(r.AccessKey):
		return errors.New("S3's root access key must be " + accessKeyRule)
	case !quotable.MatchString(r.SecretKey):
		return errors.New("S3's root secret key must be 8 to 128 ASCII characters, with no space, quote, square bracket or backslash")
	}
	return nil
}

// Digest tells root keys apart without giving either half.
func (r Root) Digest() string {
	sum := sha256.Sum256([]byte(r.AccessKey))
	return hex.EncodeToString(sum[:])
}

// DeriveRoot gives the root key that belongs to the vault's key. Whoever can read that can read every secret anyway.
func DeriveRoot(key *seal.Key) Root {
	text := func(purpose string) string { return base32.StdEncoding.EncodeToString(key.Derive(purpose)) }
	return Root{AccessKey: text("s3 root access key")[:accessKeyLength], SecretKey: text("s3 root secret key")[:secretKeyLength]}
}
