package buckets

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tarn/internal/fault"
	"tarn/internal/lake/laketest"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/ledger"
)

func (f fixture) recordCount() int {
	versions, err := f.records.After(ledger.Version{}, pageSize)
	must(f.t, err)
	return len(versions)
}

// writeOld writes a file as another program would have, some hours ago.
func writeOld(t testing.TB, path, content string, hours time.Duration) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-hours*time.Hour)))
}

func TestRangesAndConditions(t *testing.T) {
	f, _ := onDisk(t)
	must(t, f.put("a", "0123456789"))
	etag, now := md5Of("0123456789"), f.stat("a").GetModifiedMs()
	at := func(value int64) *int64 { return &value }
	for _, each := range []struct {
		wanted     *storagev1.ByteRange
		conditions *storagev1.Conditions
		want       string
	}{
		{wanted: &storagev1.ByteRange{First: at(2), Last: at(4)}, want: "234"},
		{wanted: &storagev1.ByteRange{First: at(8), Last: at(99)}, want: "89"},
		{wanted: &storagev1.ByteRange{First: at(9)}, want: "9"},
		{wanted: &storagev1.ByteRange{Last: at(3)}, want: "789"},
		{wanted: &storagev1.ByteRange{Last: at(99)}, want: "0123456789"},
		{wanted: &storagev1.ByteRange{Last: at(0)}, want: objects.InvalidRange},
		{wanted: &storagev1.ByteRange{First: at(10)}, want: objects.InvalidRange},
		{conditions: &storagev1.Conditions{IfMatch: `"x", "` + etag + `"`, IfUnmodifiedSinceMs: at(0)}, want: "0123456789"},
		{conditions: &storagev1.Conditions{IfMatch: "x"}, want: objects.PreconditionFailed},
		{conditions: &storagev1.Conditions{IfUnmodifiedSinceMs: at(now - 1000)}, want: objects.PreconditionFailed},
		{conditions: &storagev1.Conditions{IfNoneMatch: etag, IfModifiedSinceMs: at(0)}, want: ""},
		{conditions: &storagev1.Conditions{IfModifiedSinceMs: at(now / 1000 * 1000)}, want: ""},
		{conditions: &storagev1.Conditions{IfModifiedSinceMs: at(now - 1000)}, want: "0123456789"},
	} {
		got, _, err := f.read(&storagev1.Selection{Name: named("a"), Range: each.wanted, Conditions: each.conditions})
		if err != nil {
			got = fault.From(err).Reason
		}
		if got != each.want {
			t.Errorf("%v %v: got %q, want %q", each.wanted, each.conditions, got, each.want)
		}
	}
}

func TestFilesThatOthersWrote(t *testing.T) {
	f, folder := onDisk(t)
	attributes := &storagev1.Attributes{Metadata: map[string]string{"a": "b"}}
	must(t, errorOf(f.Put(t.Context(), &storagev1.NewObject{Name: named("a"), Attributes: attributes}, text("one"))))
	for hours, content := range []string{"two", "six"} {
		writeOld(t, filepath.Join(folder, "a"), content, time.Duration(hours+2))
		equal(t, f.stat("a").GetEtag(), md5Of(content))
		equal(t, f.stat("a").GetAttributes(), nil)
		must(t, f.records.Flush())
	}
	equal(t, f.recordCount(), 4)
	must(t, f.sweepRecords(t.Context(), time.Now().Add(2*sweepEvery)))
	equal(t, f.recordCount(), 2)

	writeOld(t, filepath.Join(folder, "large"), strings.Repeat("x", largestHashed+1), 1)
	page, err := f.ListKeys(t.Context(), &storagev1.ListKeysRequest{Bucket: bucket, Limit: 2})
	must(t, err)
	equal(t, page.GetObjects()[0].GetEtag(), md5Of("six"))
	etag := page.GetObjects()[1].GetEtag()
	equal(t, etag[32:], "-1")
	must(t, f.putIf("large", "small", &storagev1.Conditions{IfMatch: etag}))
}

func TestWorkFilesAreHiddenUnlessTheyAreObjects(t *testing.T) {
	f, folder := onDisk(t)
	for _, name := range []string{"a", ".a.crc", "t/_delta_log/.temporary", "t/_delta_log/0.json#1", "orphan/.b.crc"} {
		writeOld(t, filepath.Join(folder, name), "x", 1)
	}
	must(t, errors.Join(f.put(".mine.crc", "x"), f.put("mine", "x"), f.put("mine", "y")))
	equal(t, f.keys(), ".mine.crc a mine")
	must(t, f.put("a", "new"))
	if _, err := os.Stat(filepath.Join(folder, ".a.crc")); err == nil {
		t.Error("stale checksums lie beside the new file")
	}
}

func TestLargeFolderShowsLaterChanges(t *testing.T) {
	f, folder := onDisk(t)
	for number := range 600 {
		writeOld(t, filepath.Join(folder, fmt.Sprint(1000+number)), "", 1)
	}
	must(t, os.Chtimes(folder, time.Time{}, time.Now().Add(-time.Hour)))
	before := f.keys()
	equal(t, len(strings.Fields(before)), 600)
	writeOld(t, filepath.Join(folder, "added"), "", 1)
	equal(t, f.keys(), before+" added")
}

// listModel is what S3 lists.
func listModel(all []string, request *storagev1.ListKeysRequest) (keys, prefixes []string) {
	for _, key := range all {
		rest, found := strings.CutPrefix(key, request.GetPrefix())
		head, _, grouped := strings.Cut(rest, request.GetDelimiter())
		group := request.GetPrefix() + head + request.GetDelimiter()
		switch {
		case !found || key <= request.GetAfter():
		case !grouped || request.GetDelimiter() == "":
			keys = append(keys, key)
		case group > request.GetAfter():
			prefixes = append(prefixes, group)
		}
	}
	return keys, slices.Compact(prefixes)
}

func TestListingsMatchAModel(t *testing.T) {
	f, random := withBucket(t, laketest.New(), newDB(t)), rand.New(rand.NewPCG(1, 2))
	word := func(longest int) (text string) {
		for range random.IntN(longest + 1) {
			text += []string{"a", "b", "/", "/", "-", "0", "é"}[random.IntN(7)]
		}
		return text
	}
	var all []string
	for range 600 {
		if len(all) > 0 && random.IntN(5) == 0 {
			at := random.IntN(len(all))
			must(t, f.delete(all[at]))
			all = slices.Delete(all, at, at+1)
		} else if key := word(6); !slices.Contains(all, key) {
			if err := f.put(key, ""); err == nil {
				all = append(all, key)
			} else {
				refused(t, err, objects.InvalidArgument)
			}
		}
	}
	slices.Sort(all)
	equal(t, f.keys(), strings.Join(all, " "))
	for range 400 {
		request := &storagev1.ListKeysRequest{
			Prefix: word(3), After: word(4), Limit: 1 + random.Int32N(20),
			Delimiter: []string{"", "/", "/", cmp.Or(word(2), "-")}[random.IntN(4)],
		}
		asked, want := request.String(), fmt.Sprint(listModel(all, request))
		if got := fmt.Sprint(f.list(request)); got != want {
			t.Fatalf("%s:\n got %s\nwant %s", asked, got, want)
		}
	}
}
