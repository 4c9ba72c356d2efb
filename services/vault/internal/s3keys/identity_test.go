package s3keys

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"tarn/internal/lifecycle"
	"tarn/internal/statedb"
	vaultv1 "tarn/proto/tarn/vault/v1"
	"tarn/services/vault/internal/migrations"
	"tarn/services/vault/internal/seal"
)

func newStore(t *testing.T) *Store {
	t.Helper()
	folder := t.TempDir()
	db, err := statedb.Open(t.Context(), filepath.Join(folder, "vault.db"), migrations.Files)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if err := seal.Generate(filepath.Join(folder, "key")); err != nil {
		t.Fatal(err)
	}
	key, err := seal.Load(filepath.Join(folder, "key"))
	if err != nil {
		t.Fatal(err)
	}
	return &Store{DB: db, Gate: lifecycle.NewGate(false), Seal: key, Root: DeriveRoot(key), Now: time.Now}
}

func TestAKeyEndsWhenItExpires(t *testing.T) {
	store, end := newStore(t), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	key := Key{AccessKey: "brief", SecretKey: "12345678", Parent: RootName, Expires: end}
	if err := store.Write(t.Context(), func(r Records) error { return r.PutKey(key) }); err != nil {
		t.Fatal(err)
	}
	for now, want := range map[time.Time]bool{end.Add(-time.Second): true, end: false} {
		store.Now = func() time.Time { return now }
		err := store.Read(t.Context(), func(r Records) error {
			_, err := r.Identify(&vaultv1.S3Caller{AccessKey: key.AccessKey, MayStandIn: true})
			return err
		})
		if (err == nil) != want {
			t.Errorf("at %s: %v", now, err)
		}
	}
	if inUse, err := Fingerprints(t.Context(), store.DB); err != nil || !slices.Equal(inUse, []string{store.Seal.Fingerprint}) {
		t.Errorf("the vault's keys in use are %v, %v", inUse, err)
	}
}

func TestEachVaultHasItsOwnRoot(t *testing.T) {
	one, other := newStore(t).Root, newStore(t).Root
	if one.Check() != nil || one.AccessKey == other.AccessKey || one.SecretKey == other.SecretKey {
		t.Errorf("%v and %v", one, other)
	}
}
