package minioadmin

import (
	"bytes"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/secure-io/sio-go"
	"golang.org/x/crypto/argon2"
)

// An encrypted body is a salt, one byte that names a suite, a nonce, and a stream in the format of sio.
const (
	saltBytes   = 32
	nonceBytes  = 8
	headerBytes = saltBytes + 1 + nonceBytes
	keyBytes    = 32
)

// The suites.
const (
	argonAES byte = iota
	argonChaCha
	pbkdf2AES
)

const (
	argonPasses  = 1
	argonKiB     = 64 << 10
	argonLanes   = 4
	pbkdf2Rounds = 8192
)

// deriving keeps calls that arrive together from taking argonKiB each.
var deriving sync.Mutex

var errUndecryptable = errors.New("it is not encrypted under the caller's secret key")

func openStream(suite byte, secret string, salt []byte) (*sio.Stream, error) {
	if suite == pbkdf2AES {
		key, err := pbkdf2.Key(sha256.New, secret, salt, pbkdf2Rounds, keyBytes)
		if err != nil {
			return nil, err
		}
		return sio.AES_256_GCM.Stream(key)
	}
	deriving.Lock()
	defer deriving.Unlock()
	key := argon2.IDKey([]byte(secret), salt, argonPasses, argonKiB, argonLanes, keyBytes)
	if suite == argonChaCha {
		return sio.ChaCha20Poly1305.Stream(key)
	}
	return sio.AES_256_GCM.Stream(key)
}

func decrypt(secret string, body []byte) ([]byte, error) {
	if len(body) < headerBytes || body[saltBytes] > pbkdf2AES {
		return nil, errUndecryptable
	}
	stream, err := openStream(body[saltBytes], secret, body[:saltBytes])
	if err != nil {
		return nil, err
	}
	plain, err := io.ReadAll(stream.DecryptReader(bytes.NewReader(body[headerBytes:]), body[saltBytes+1:headerBytes], nil))
	if err != nil {
		return nil, errUndecryptable
	}
	return plain, nil
}

func encrypt(suite byte, secret string, plain []byte) ([]byte, error) {
	header := make([]byte, headerBytes)
	_, _ = rand.Read(header) // It never returns an error.
	header[saltBytes] = suite
	stream, err := openStream(suite, secret, header[:saltBytes])
	if err != nil {
		return nil, err
	}
	sealed, err := io.ReadAll(stream.EncryptReader(bytes.NewReader(plain), header[saltBytes+1:], nil))
	return slices.Concat(header, sealed), err
}
