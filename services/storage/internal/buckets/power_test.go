package buckets

import (
	"testing"

	"tarn/internal/lake"
	"tarn/internal/lake/laketest"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// atEveryStep lets the program die at each call to the disk that a change makes, and
// then cuts the power. It gives check a new server, and says whether the change was acknowledged.
func atEveryStep(t *testing.T, prepare func(fixture), change func(fixture) error, check func(f fixture, acknowledged bool)) {
	db := newDB(t)
	prepared := laketest.New()
	first := withBucket(t, prepared, db)
	prepare(first)
	first.stop()
	must(t, db.Snapshot(t.Context(), "prepared"))
	for step, died := 0, true; died; step++ {
		must(t, db.Restore(t.Context(), "prepared"))
		disk := prepared.AfterPowerLoss()
		f := start(t, disk, db)
		f.store.Close() // The emptying of the trash would count among the steps.
		reached := disk.FailFrom(step)
		err := change(f)
		if died = reached(); !died {
			must(t, err)
		}
		// The worst case: all that was put off has reached the database.
		must(t, f.records.Flush())
		f.stop()
		must(t, db.Snapshot(t.Context(), "died"))
		for _, left := range []*laketest.Disk{disk.AfterPowerLoss(), disk.AfterPowerLossKeepingNames()} {
			must(t, db.Restore(t.Context(), "died"))
			again := start(t, left, db)
			check(again, err == nil)
			again.stop()
		}
		if t.Failed() {
			t.Fatalf("at step %d, where the change gave %v", step, err)
		}
	}
}

func (f fixture) putDescribed(key, content string) error {
	attributes := &storagev1.Attributes{Metadata: map[string]string{"content": content}}
	return errorOf(f.Put(f.t.Context(), &storagev1.NewObject{Name: named(key), Attributes: attributes}, text(content)))
}

// expectEither requires the whole new object or, unless that was acknowledged, the whole old one.
func (f fixture) expectEither(key, old, next string, acknowledged bool) {
	got := f.get(key)
	if got != next && (acknowledged || got != old) {
		f.t.Errorf("%s has %.20q", key, got)
	}
	if got != objects.NoSuchKey {
		equal(f.t, f.stat(key).GetAttributes().GetMetadata()["content"], got)
	}
}

func TestPutsAndDeletesSurviveAPowerCut(t *testing.T) {
	prepare := func(f fixture) { must(t, f.putDescribed("folder/old", "old")) }
	for name, each := range map[string]struct{ key, old, next string }{
		"new":      {"new/folders/a", objects.NoSuchKey, "new"},
		"replaced": {"folder/old", "old", "new"},
		"commit":   {"_delta_log/00000000000000000000.json", objects.NoSuchKey, "new"},
		"marker":   {"new/marker/", objects.NoSuchKey, ""},
		"deleted":  {"folder/old", "old", objects.NoSuchKey},
	} {
		t.Run(name, func(t *testing.T) {
			change := func(f fixture) error {
				if each.next == objects.NoSuchKey {
					return f.delete(each.key)
				}
				return f.putDescribed(each.key, each.next)
			}
			atEveryStep(t, prepare, change, func(f fixture, acknowledged bool) { f.expectEither(each.key, each.old, each.next, acknowledged) })
		})
	}
}

func TestPutSyncsFoldersThatAnotherWriterMade(t *testing.T) {
	disk := laketest.New()
	f := start(t, disk, newDB(t))
	for _, folder := range []lake.Path{bucket, bucket + "/a"} {
		must(t, disk.Mkdir(folder))
	}
	must(t, f.put("a/b", "x"))
	equal(t, start(t, disk.AfterPowerLoss(), f.db).get("a/b"), "x")
}

func TestPartsSurviveAPowerCut(t *testing.T) {
	var upload *storagev1.MultipartRef
	var one, two *storagev1.PartInfo
	first := fullPart("a")
	whole := first + "end"
	prepare := func(f fixture) {
		upload = f.begin("a", nil)
		one, two = f.part(upload, 1, first), &storagev1.PartInfo{Number: 2, Etag: md5Of("end")}
	}
	t.Run("a part", func(t *testing.T) {
		put := func(f fixture) error { return errorOf(f.putPart(upload, 2, "end")) }
		atEveryStep(t, prepare, put, func(f fixture, acknowledged bool) {
			if !acknowledged {
				must(t, put(f))
			}
			must(t, f.complete(upload, one, two))
			equal(t, f.get("a") == whole, true)
		})
	})
	t.Run("completion", func(t *testing.T) {
		prepareBoth := func(f fixture) {
			prepare(f)
			f.part(upload, 2, "end")
		}
		atEveryStep(t, prepareBoth, func(f fixture) error { return f.complete(upload, one, two) }, func(f fixture, acknowledged bool) {
			// If the upload is still there, a further part must not reach the object.
			_, _ = f.putPart(upload, 3, "late")
			if !acknowledged && f.get("a") == objects.NoSuchKey {
				must(t, f.complete(upload, one, two))
			}
			equal(t, f.get("a") == whole, true)
		})
	})
}
