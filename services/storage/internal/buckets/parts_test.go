package buckets

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tarn/internal/lake"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/digest"
)

func TestPartsAreJoinedHoweverTheyArrive(t *testing.T) {
	type sent struct {
		number  int32
		content string
	}
	a, b, longer := fullPart("a"), fullPart("b"), fullPart("c")+"more"
	for name, each := range map[string]struct {
		sent   []sent
		listed []int32
		linked bool
	}{
		"in order":          {[]sent{{1, a}, {2, b}, {3, "end"}}, []int32{1, 2, 3}, true},
		"out of order":      {[]sent{{2, b}, {3, "end"}, {1, a}}, []int32{1, 2, 3}, true},
		"the last first":    {[]sent{{2, "end"}, {1, a}}, []int32{1, 2}, false},
		"one replaced":      {[]sent{{1, a}, {2, "end"}, {1, b}}, []int32{1, 2}, false},
		"longer later":      {[]sent{{1, a}, {2, longer}, {3, "end"}}, []int32{1, 2, 3}, false},
		"shorter later":     {[]sent{{1, longer}, {2, a}, {3, "end"}}, []int32{1, 2, 3}, false},
		"the last left out": {[]sent{{1, a}, {2, "end"}}, []int32{1}, false},
		"with gaps":         {[]sent{{3, a}, {10000, ""}}, []int32{3, 10000}, false},
	} {
		t.Run(name, func(t *testing.T) {
			f, folder := onDisk(t)
			upload := f.begin("a", nil)
			shared, err := os.Stat(filepath.Join(folder, "../.tarn/storage/uploads", upload.GetId(), "shared"))
			must(t, err)
			contents, parts := map[int32]string{}, map[int32]*storagev1.PartInfo{}
			for _, part := range each.sent {
				contents[part.number], parts[part.number] = part.content, f.part(upload, part.number, part.content)
			}
			var want, last string
			var sums []byte
			var listed []*storagev1.PartInfo
			for _, number := range each.listed {
				last = contents[number]
				sum := md5.Sum([]byte(last))
				want, sums, listed = want+last, append(sums, sum[:]...), append(listed, parts[number])
			}
			f.stop()
			f = start(t, f.files, f.db)
			must(t, f.complete(upload, listed...))
			equal(t, f.get("a"), want)
			equal(t, f.stat("a").GetEtag(), fmt.Sprintf("%x-%d", md5.Sum(sums), len(listed)))
			got, _, err := f.read(&storagev1.Selection{Name: named("a"), PartNumber: int32(len(listed))})
			must(t, err)
			equal(t, got, last)
			object, err := os.Stat(filepath.Join(folder, "a"))
			must(t, err)
			equal(t, os.SameFile(shared, object), each.linked)
			refused(t, errorOf(f.putPart(upload, 1, "late")), objects.NoSuchUpload)
		})
	}
}

func TestCompletionMayBeRepeated(t *testing.T) {
	f, _ := onDisk(t)
	upload, rival := f.begin("a", nil), f.begin("a", nil)
	part := f.part(upload, 1, "same")
	f.part(rival, 1, "same")
	ifAbsent := func(upload *storagev1.MultipartRef) error {
		request := &storagev1.CompleteMultipartRequest{Upload: upload, Parts: []*storagev1.PartInfo{part}, Conditions: &storagev1.Conditions{IfNoneMatch: "*"}}
		return errorOf(f.CompleteMultipart(t.Context(), request))
	}
	equal(t, race(4, func(int) error { return ifAbsent(upload) }), 4)
	equal(t, strings.Join(f.heard.lines, ", "), "a 4 false")
	f.stop()
	f = start(t, f.files, f.db)
	must(t, ifAbsent(upload))
	refused(t, f.complete(upload, &storagev1.PartInfo{Number: 1, Etag: md5Of("other")}), objects.NoSuchUpload)

	refused(t, ifAbsent(rival), objects.PreconditionFailed)
	must(t, f.complete(rival, part))
	refused(t, ifAbsent(upload), objects.NoSuchUpload)
}

func TestRefusalsLeaveTheUpload(t *testing.T) {
	f, _ := onDisk(t)
	upload := f.begin("a", nil)
	one, two, three := f.part(upload, 1, fullPart("a")), f.part(upload, 2, "short"), f.part(upload, 3, "end")
	wrong := &storagev1.NewPart{Upload: upload, Number: 1, Expected: &storagev1.Expected{Size: new(int64(3)), Md5: make([]byte, 16)}}
	refused(t, errorOf(f.UploadPart(t.Context(), wrong, text("bad"))), objects.BadDigest)
	refused(t, errorOf(f.putPart(upload, 10001, "")), objects.InvalidArgument)
	refused(t, errorOf(f.putPart(&storagev1.MultipartRef{Name: named("other"), Id: upload.GetId()}, 1, "")), objects.NoSuchUpload)
	refused(t, f.complete(upload), objects.InvalidRequest)
	refused(t, f.complete(upload, two, one), objects.InvalidPartOrder)
	refused(t, f.complete(upload, one, two, three), objects.EntityTooSmall)
	refused(t, f.complete(upload, &storagev1.PartInfo{Number: 1, Etag: two.GetEtag()}), objects.InvalidPart)
	refused(t, f.complete(upload, &storagev1.PartInfo{Number: 4}), objects.InvalidPart)
	must(t, f.put("a", "0123456789"))
	ifAbsent := &storagev1.CompleteMultipartRequest{Upload: upload, Parts: []*storagev1.PartInfo{one}, Conditions: &storagev1.Conditions{IfNoneMatch: "*"}}
	refused(t, errorOf(f.CompleteMultipart(t.Context(), ifAbsent)), objects.PreconditionFailed)

	copyPart := func(last int64) (*storagev1.CopyPartResponse, error) {
		source := &storagev1.Selection{Name: named("a"), Range: &storagev1.ByteRange{First: new(int64(7)), Last: &last}}
		return f.CopyPart(t.Context(), &storagev1.CopyPartRequest{Source: source, Upload: upload, Number: 2})
	}
	refused(t, errorOf(copyPart(10)), objects.InvalidArgument)
	copied, err := copyPart(9)
	must(t, err)
	page, err := f.ListParts(t.Context(), &storagev1.ListPartsRequest{Upload: upload, After: 1, Limit: 1})
	must(t, err)
	equal(t, fmt.Sprint(page.GetParts()[0].GetEtag(), page.GetTruncated()), md5Of("789")+"true")
	must(t, f.complete(upload, one, copied.GetPart()))
	equal(t, f.get("a"), fullPart("a")+"789")
}

func TestChecksumOfTheWholeComesFromItsParts(t *testing.T) {
	f, _ := onDisk(t)
	first, second := fullPart("a"), "123456789"
	for algorithm := range checkValues {
		kind, err := digest.ForUpload(&storagev1.Checksum{Algorithm: algorithm, Type: digest.FullObject})
		if err != nil {
			refused(t, err, objects.InvalidRequest)
			continue
		}
		whole, err := f.Put(t.Context(), &storagev1.NewObject{Name: named("whole"), Expected: &storagev1.Expected{Checksum: kind}}, text(first+second))
		must(t, err)
		upload := f.begin("a", kind)
		request := &storagev1.CompleteMultipartRequest{Upload: upload, Parts: []*storagev1.PartInfo{f.part(upload, 1, first), f.part(upload, 2, second)}}
		request.Expected = &storagev1.Expected{Checksum: request.GetParts()[0].GetChecksum()}
		refused(t, errorOf(f.CompleteMultipart(t.Context(), request)), objects.BadDigest)
		request.Expected.Checksum = whole.GetChecksum()
		must(t, errorOf(f.CompleteMultipart(t.Context(), request)))
	}
	upload := f.begin("a", &storagev1.Checksum{Algorithm: storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_SHA256})
	must(t, f.complete(upload, f.part(upload, 1, second)))
	inner := sha256.Sum256([]byte(second))
	outer := sha256.Sum256(inner[:])
	equal(t, f.stat("a").GetChecksum().GetValue(), base64.StdEncoding.EncodeToString(outer[:])+"-1")
}

func TestUploadsAreListedAndSwept(t *testing.T) {
	f, _ := onDisk(t)
	for _, key := range []string{"c", "a", "b/1", "a", "b/2"} {
		f.begin(key, nil)
	}
	list := func(delimiter string) string {
		var found []string
		for request := (&storagev1.ListMultipartsRequest{Bucket: bucket, Delimiter: delimiter, Limit: 1}); ; {
			page, err := f.ListMultiparts(t.Context(), request)
			must(t, err)
			for _, upload := range page.GetUploads() {
				found = append(found, upload.GetRef().GetName().GetKey())
			}
			found = append(found, page.GetCommonPrefixes()...)
			if request.AfterKey, request.AfterId = page.GetNextKey(), page.GetNextId(); request.AfterKey == "" {
				return strings.Join(found, " ")
			}
		}
	}
	must(t, f.sweepUploads(time.Now().Add(abandonedAfter/2)))
	equal(t, list(""), "a a b/1 b/2 c")
	equal(t, list("/"), "a a b/ c")
	must(t, f.sweepUploads(time.Now().Add(abandonedAfter+time.Second)))
	equal(t, list(""), "")
	left, err := lake.Names(f.files, ".tarn/storage/uploads")
	must(t, err)
	equal(t, len(left), 0)
}
