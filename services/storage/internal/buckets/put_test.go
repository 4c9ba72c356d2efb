package buckets

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// The published check values, of the text 123456789.
var checkValues = map[storagev1.ChecksumAlgorithm]string{
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_CRC32:     "y/Q5Jg==",
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_CRC32C:    "4waSgw==",
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_CRC64NVME: "rosUhgp5mIg=",
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_SHA1:      "98O8HYCOBHMq32eZZczDTKeuNEE=",
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_SHA256:    "FeKw08M4keuw8e9gnsQZQgwg4yDOlMZfvIwzEkSOsiU=",
}

func TestChecksumsAreCheckedAndKept(t *testing.T) {
	f, _ := onDisk(t)
	for algorithm, value := range checkValues {
		for _, inTrailer := range []bool{false, true} {
			put := func(content string) error {
				checksum, body := &storagev1.Checksum{Algorithm: algorithm, Value: value}, text(content)
				if inTrailer {
					checksum.Value, body.Trailer = "", func() string { return value }
				}
				return errorOf(f.Put(t.Context(), &storagev1.NewObject{Name: named("a"), Expected: &storagev1.Expected{Checksum: checksum}}, body))
			}
			must(t, put("123456789"))
			refused(t, put("123456780"), objects.BadDigest)
			equal(t, f.get("a"), "123456789")
			equal(t, f.stat("a").GetChecksum().GetValue(), value)
		}
	}
}

func TestBadBodyLeavesTheOldObject(t *testing.T) {
	f, folder := onDisk(t)
	must(t, f.put("a", "old"))
	for _, content := range []string{"new", strings.Repeat("n", 1<<20)} {
		put := func(expected *storagev1.Expected, body io.Reader) error {
			return errorOf(f.Put(t.Context(), &storagev1.NewObject{Name: named("a"), Expected: expected}, objects.Body{Reader: body}))
		}
		refused(t, put(&storagev1.Expected{Md5: make([]byte, 16)}, text(content)), objects.BadDigest)
		refused(t, put(&storagev1.Expected{PayloadSha256: make([]byte, 32)}, text(content)), objects.PayloadMismatch)
		refused(t, put(&storagev1.Expected{Size: new(int64(len(content) + 1))}, text(content)), objects.IncompleteBody)
		refused(t, put(&storagev1.Expected{Size: new(int64(2))}, text(content)), objects.IncompleteBody)
		refused(t, put(&storagev1.Expected{Size: new(int64(6 << 30))}, text(content)), objects.EntityTooLarge)
		if err := put(nil, io.MultiReader(text(content), iotest.ErrReader(io.ErrUnexpectedEOF))); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("a body that is cut off: %v", err)
		}
	}
	equal(t, f.get("a"), "old")
	left, err := os.ReadDir(filepath.Join(folder, "../.tarn/storage/temp"))
	must(t, err)
	equal(t, len(left), 0)
}

func TestLongBodyIsHashedInOrder(t *testing.T) {
	f, _ := onDisk(t)
	var content strings.Builder
	for line := 0; content.Len() < 17<<20; line++ {
		content.WriteString(strings.Repeat(strconv.Itoa(line), 100))
	}
	must(t, f.put("a", content.String()))
	equal(t, f.stat("a").GetEtag(), md5Of(content.String()))
	equal(t, f.get("a"), content.String())
}

func race(writers int, write func(writer int) error) (winners int) {
	var won atomic.Int32
	var all sync.WaitGroup
	for writer := range writers {
		all.Go(func() {
			if write(writer) == nil {
				won.Add(1)
			}
		})
	}
	all.Wait()
	return int(won.Load())
}

func TestOneOfRacingConditionalPutsWins(t *testing.T) {
	f, _ := onDisk(t)
	for round := range 5 {
		key, commit := fmt.Sprintf("%d/key", round), fmt.Sprintf("table/_delta_log/%020d.json", round)
		putEach := func(key, prefix string, conditions *storagev1.Conditions) int {
			return race(8, func(writer int) error {
				err := f.putIf(key, fmt.Sprint(prefix, writer), conditions)
				if err != nil {
					refused(t, err, objects.PreconditionFailed)
				} else {
					equal(t, f.get(key), fmt.Sprint(prefix, writer))
				}
				return err
			})
		}
		equal(t, putEach(key, "first", &storagev1.Conditions{IfNoneMatch: "*"}), 1)
		equal(t, putEach(key, "second", &storagev1.Conditions{IfMatch: f.stat(key).GetEtag()}), 1)
		equal(t, putEach(commit, "commit", nil), 1)
	}
	refused(t, f.putIf("missing", "", &storagev1.Conditions{IfMatch: "*"}), objects.NoSuchKey)
	refused(t, f.putIf("missing", "", &storagev1.Conditions{IfNoneMatch: "etag"}), "NOT_IMPLEMENTED")
	refused(t, f.deleteIf(named("0/key"), "other"), objects.PreconditionFailed)
	must(t, f.deleteIf(named("0/key"), f.stat("0/key").GetEtag()))
}

func TestReaderGetsTheMetadataOfItsVersion(t *testing.T) {
	f, _ := onDisk(t)
	put := func(content string) error {
		attributes := &storagev1.Attributes{Metadata: map[string]string{"content": content}}
		return errorOf(f.Put(t.Context(), &storagev1.NewObject{Name: named("a"), Attributes: attributes}, text(content)))
	}
	must(t, put("start"))
	equal(t, 4, race(4, func(writer int) (err error) {
		for round := 0; round < 25 && err == nil; round++ {
			content, info, readErr := f.read(&storagev1.Selection{Name: named("a")})
			equal(t, info.GetAttributes().GetMetadata()["content"], content)
			err = errors.Join(readErr, put(fmt.Sprintf("%d-%03d", writer, round)))
		}
		return err
	}))
	must(t, f.records.Flush())
	equal(t, f.recordCount(), 2)
}

func TestCopyKeepsOrReplacesAttributes(t *testing.T) {
	f, _ := onDisk(t)
	with := func(value string) *storagev1.Attributes {
		return &storagev1.Attributes{Metadata: map[string]string{"m": value}, Tags: map[string]string{"t": value}}
	}
	must(t, errorOf(f.Put(t.Context(), &storagev1.NewObject{Name: named("a"), Attributes: with("old")}, text("content"))))
	copyTo := func(key string, metadata, tags bool, conditions *storagev1.Conditions) error {
		return errorOf(f.CopyObject(t.Context(), &storagev1.CopyObjectRequest{
			Source: &storagev1.Selection{Name: named("a"), Conditions: conditions}, Target: named(key),
			Attributes: with("new"), ReplaceMetadata: metadata, ReplaceTags: tags,
		}))
	}
	summary := func(key string) string {
		attributes := f.stat(key).GetAttributes()
		return f.get(key) + " " + attributes.GetMetadata()["m"] + " " + attributes.GetTags()["t"]
	}
	must(t, copyTo("b", false, true, nil))
	equal(t, summary("b"), "content old new")
	must(t, copyTo("a", false, false, nil))
	equal(t, summary("a"), "content old old")
	refused(t, copyTo("c", false, false, &storagev1.Conditions{IfNoneMatch: md5Of("content")}), objects.PreconditionFailed)
	must(t, copyTo("a", true, false, nil))
	equal(t, summary("a"), "content new old")

	tag := func(tags map[string]string) error {
		return errorOf(f.SetObjectTags(t.Context(), &storagev1.SetObjectTagsRequest{Name: named("a"), Tags: tags}))
	}
	must(t, tag(map[string]string{"t": "set"}))
	refused(t, tag(map[string]string{"t": "a&b"}), objects.InvalidTag)
	equal(t, summary("a"), "content new set")
	refused(t, errorOf(f.Put(t.Context(), &storagev1.NewObject{Name: named("a"), Attributes: with(strings.Repeat("x", 2048))}, text(""))), objects.MetadataTooLarge)
}

func TestEventsFollowChangesOnly(t *testing.T) {
	f, _ := onDisk(t)
	must(t, f.put("a", "12"))
	refused(t, f.putIf("a", "123", &storagev1.Conditions{IfNoneMatch: "*"}), objects.PreconditionFailed)
	upload := f.begin("b", nil)
	must(t, f.complete(upload, f.part(upload, 1, "1")))
	must(t, errors.Join(f.delete("a"), f.delete("a")))
	equal(t, strings.Join(f.heard.lines, ", "), "a 2 false, b 1 false, a 0 true")
}
