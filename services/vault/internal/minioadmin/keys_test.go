package minioadmin

import (
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"tarn/internal/lifecycle"
	"tarn/internal/statedb"
	vaultv1 "tarn/proto/tarn/vault/v1"
	"tarn/services/vault/internal/migrations"
	"tarn/services/vault/internal/s3keys"
	"tarn/services/vault/internal/seal"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// mc always sends a key of its own making, so only another client gets one from Tarn.
func TestAGeneratedKeyIsAlphanumeric(t *testing.T) {
	path := filepath.Join(t.TempDir(), "vault")
	db := must(statedb.Open(t.Context(), path+".db", migrations.Files))
	defer func() { _ = db.Close() }()
	if err := seal.Generate(path); err != nil {
		t.Fatal(err)
	}
	key := must(seal.Load(path))
	root := s3keys.DeriveRoot(key)
	reply := must(Answer(t.Context(), &s3keys.Store{DB: db, Gate: lifecycle.NewGate(false), Seal: key, Root: root, Now: time.Now}, &vaultv1.AdministerS3Request{
		Caller: &vaultv1.S3Caller{AccessKey: root.AccessKey}, Call: "PUT add-service-account", Body: must(encrypt(pbkdf2AES, root.SecretKey, []byte("{}"))),
	}))
	made := must(decrypt(root.SecretKey, reply.GetBody()))
	if !regexp.MustCompile(`"accessKey":"[A-Z0-9]{20}".*"secretKey":"[A-Z0-9]{40}"`).Match(made) {
		t.Errorf("the reply is %s", made)
	}
}
