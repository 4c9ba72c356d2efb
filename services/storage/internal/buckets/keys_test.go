package buckets

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tarn/internal/lake"
	"tarn/internal/lake/laketest"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

func (f fixture) deleteBucketNamed(name string) error {
	return errorOf(f.DeleteBucket(f.t.Context(), &storagev1.DeleteBucketRequest{Bucket: name}))
}

func TestBuckets(t *testing.T) {
	f, folder := onDisk(t)
	create := func(name string) error {
		return errorOf(f.CreateBucket(t.Context(), &storagev1.CreateBucketRequest{Bucket: name, Tags: map[string]string{"a": "b"}}))
	}
	for _, name := range []string{"", "ab", "Upper", "a_b", "-ab", "a..b", "a.-b", ".tarn", "..", "a/b", "10.0.0.1", "api", "xn--a", strings.Repeat("a", 64)} {
		refused(t, create(name), objects.InvalidBucketName)
	}
	refused(t, create(bucket), objects.BucketAlreadyOwnedByYou)
	must(t, create("data.2"))
	for _, made := range []string{"by-hand", "No Bucket", "tarn-system", "data/empty/folders"} {
		must(t, os.MkdirAll(filepath.Join(folder, "..", made), 0o755))
	}
	listed, err := f.ListBuckets(t.Context(), nil)
	must(t, err)
	var names []string
	for _, each := range listed.GetBuckets() {
		names = append(names, each.GetName()+each.GetTags()["a"])
	}
	equal(t, strings.Join(names, " "), "by-hand data data.2b")

	must(t, f.put("marker/", ""))
	upload := f.begin("unfinished", nil)
	refused(t, f.deleteBucketNamed(bucket), objects.BucketNotEmpty)
	must(t, errors.Join(f.delete("marker/"), f.deleteBucketNamed(bucket)))
	refused(t, f.deleteBucketNamed(bucket), objects.NoSuchBucket)
	refused(t, f.put("a/b", ""), objects.NoSuchBucket)
	must(t, create(bucket))
	refused(t, errorOf(f.putPart(upload, 1, "")), objects.NoSuchUpload)
}

func TestReservedBucketTakesOnlyWhatTablesNeed(t *testing.T) {
	f, _ := onDisk(t)
	must(t, lake.MkdirAll(f.files, lake.Tables))
	inSystem := func(key string) *storagev1.ObjectName {
		return &storagev1.ObjectName{Bucket: string(lake.System), Key: key}
	}
	put := func(key string) error {
		return errorOf(f.Put(t.Context(), &storagev1.NewObject{Name: inSystem(key)}, text("")))
	}
	must(t, errors.Join(put("tables/id/a.parquet"), f.deleteIf(inSystem("tables/id/a.parquet"), "")))
	must(t, errorOf(f.files.Stat(lake.Tables.Join("id"))))
	for _, key := range []string{"a", "tables", "tables/id", "workspace/a", "transactions/a"} {
		refused(t, put(key), objects.AccessDenied)
		refused(t, f.deleteIf(inSystem(key), ""), objects.AccessDenied)
	}
	refused(t, f.deleteBucketNamed(string(lake.System)), objects.AccessDenied)
}

func TestKeysThatNoFileCanHave(t *testing.T) {
	f, _ := onDisk(t)
	must(t, errors.Join(f.put("file", "x"), f.put("folder/file", "x")))
	for _, key := range []string{"", "/", "/a", "a//b", "a//", ".", "./a", "a/..", "../other/a", "a\x00", "\xff", "file/", "file/a", "file/a/b", "folder"} {
		refused(t, f.put(key, ""), objects.InvalidArgument)
	}
	refused(t, f.put("marker/", "content"), objects.InvalidArgument)
	refused(t, f.put(strings.Repeat("a", 256), ""), objects.KeyTooLong)
	refused(t, f.put(strings.Repeat("a/", 512)+"a", ""), objects.KeyTooLong)
	for _, key := range []string{"file/", "file/a", "folder", "folder/"} {
		equal(t, f.get(key), objects.NoSuchKey)
		must(t, f.delete(key))
	}
	equal(t, f.keys(), "file folder/file")
	for _, key := range []string{strings.Repeat("a", 255), `a b+%2F\*?.. `, "日本/語", "..."} {
		must(t, f.put(key, key))
		equal(t, f.get(key), key)
	}
}

func TestNoLinkLeadsOutOfABucket(t *testing.T) {
	f, folder := onDisk(t)
	other := filepath.Join(folder, "../other/a")
	writeOld(t, other, "other", 1)
	must(t, errors.Join(os.Symlink("../other", filepath.Join(folder, "folder")), os.Symlink("../other/a", filepath.Join(folder, "file"))))
	for _, key := range []string{"file", "folder/a"} {
		equal(t, f.get(key), objects.NoSuchKey)
		refused(t, f.put(key, "mine"), objects.InvalidArgument)
		must(t, f.delete(key))
	}
	for _, prefix := range []string{"", "folder/", "../other/"} {
		equal(t, fmt.Sprint(f.list(&storagev1.ListKeysRequest{Prefix: prefix, Limit: 9})), "[] []")
	}
	content, err := os.ReadFile(other)
	must(t, err)
	equal(t, string(content), "other")
}

// blindDisk finds a name in any case, as macOS does. All its own names are in lower case.
type blindDisk struct{ *laketest.Disk }

func (d blindDisk) Stat(name lake.Path) (fs.FileInfo, error) {
	if info, err := d.Disk.Stat(name); err == nil {
		return info, nil
	}
	return d.Disk.Stat(lake.Path(strings.ToLower(string(name))))
}

func TestKeysThatDifferOnlyInCase(t *testing.T) {
	f := withBucket(t, blindDisk{laketest.New()}, newDB(t))
	must(t, f.put("folder/file", "x"))
	for _, key := range []string{"folder/FILE", "Folder/file", "Folder/other"} {
		refused(t, f.put(key, "y"), objects.InvalidArgument)
		equal(t, f.get(key), objects.NoSuchKey)
		must(t, f.delete(key))
	}
	equal(t, f.get("folder/file"), "x")
}

func TestLargeFolderIsNotReadAgainForEachSpelling(t *testing.T) {
	disk := blindDisk{laketest.New()}
	f := withBucket(t, disk, newDB(t))
	for number := range 500 {
		must(t, errorOf(disk.Create(lake.Path(fmt.Sprint(bucket, "/old", number)))))
	}
	equal(t, f.get("old0"), "")
	disk.Intercept(func(call laketest.Call) error {
		if call.Op == "ReadDir" && call.Path == bucket {
			return laketest.ErrInjected
		}
		return nil
	})
	must(t, errors.Join(f.delete("old1"), f.put("new", "x"), f.put("new", "y")))
	disk.Intercept(nil)
	refused(t, f.put("NEW", "z"), objects.InvalidArgument)
	refused(t, f.put("OLD2", "z"), objects.InvalidArgument)
}

func TestMarkerGoesWithItsFolder(t *testing.T) {
	f, folder := onDisk(t)
	must(t, errors.Join(f.put("a/", ""), os.Remove(filepath.Join(folder, "a"))))
	equal(t, f.get("a/"), objects.NoSuchKey)
	must(t, f.put("a/b", ""))
	equal(t, f.keys(), "a/b")
}

func TestEmptyFoldersVanish(t *testing.T) {
	f, folder := onDisk(t)
	exists := func(name string) bool { return errorOf(os.Stat(filepath.Join(folder, name))) == nil }
	must(t, errors.Join(f.put("kept/", ""), f.put("kept/a/b/c", ""), f.delete("kept/a/b/c")))
	equal(t, fmt.Sprint(f.keys(), exists("kept"), exists("kept/a")), "kept/true false")
	equal(t, f.stat("kept/").GetEtag(), md5Of(""))
	must(t, f.delete("kept/"))
	equal(t, exists("kept"), false)

	// A table's writer may be about to use its folder, which is no key and yields to one.
	must(t, errors.Join(f.put("t/_delta_log/a", ""), f.put("t/p=1/a", ""), f.delete("t/p=1/a")))
	equal(t, exists("t/p=1"), true)
	equal(t, fmt.Sprint(f.list(&storagev1.ListKeysRequest{Prefix: "t/", Delimiter: "/", Limit: 9})), "[] [t/_delta_log/]")
	must(t, f.put("t/p=1", "file"))
}

func TestVanishingFoldersFailNoWriter(t *testing.T) {
	f, _ := onDisk(t)
	race(4, func(writer int) error {
		key := fmt.Sprint("a/b/c/", writer)
		for range 25 {
			equal(t, f.put(key, "x"), nil)
			equal(t, f.get(key), "x")
			equal(t, f.delete(key), nil)
		}
		return nil
	})
	equal(t, lake.IsMissing(errorOf(f.files.Stat(bucket+"/a"))), true)
}
