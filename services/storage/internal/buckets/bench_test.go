package buckets

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tarn/internal/lake"
	"tarn/internal/statedb"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/schema"
)

func durable(b *testing.B) (fixture, string) {
	db, err := statedb.Open(b.Context(), filepath.Join(b.TempDir(), "storage.db"), schema.Migrations)
	must(b, err)
	disk, err := lake.Open(b.TempDir())
	must(b, err)
	b.Cleanup(func() { _, _ = db.Close(), disk.Close() })
	return withBucket(b, disk, db), disk.OSPath(bucket)
}

func BenchmarkSmallPut(b *testing.B) {
	f, _ := durable(b)
	content := strings.Repeat("x", 4096)
	for number := 0; b.Loop(); number++ {
		must(b, f.put(fmt.Sprint("folder/", number), content))
	}
}

func BenchmarkFirstListingOfOthersFiles(b *testing.B) {
	f, folder := durable(b)
	for number := range pageSize {
		writeOld(b, filepath.Join(folder, fmt.Sprint("folder/", number)), "content", 1)
	}
	for b.Loop() {
		f.list(&storagev1.ListKeysRequest{Limit: pageSize})
		must(b, f.records.RemoveBucket(bucket))
	}
}
