package buckets

import (
	"bytes"
	"context"
	"crypto/md5"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"google.golang.org/protobuf/proto"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/lifecycle"
	"tarn/internal/objects"
	"tarn/internal/statedb"
	eventsv1 "tarn/proto/tarn/events/v1"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/schema"
	"tarn/services/storage/internal/store"
)

const bucket = "data"

type fixture struct {
	*Server
	t     testing.TB
	db    *statedb.DB
	heard *listener
	stop  func()
}

type listener struct {
	mu    sync.Mutex
	lines []string
}

func (l *listener) Publish(_ context.Context, _ string, event proto.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	changed := event.(*eventsv1.ObjectChanged)
	l.lines = append(l.lines, fmt.Sprint(changed.GetKey(), " ", changed.GetSize(), " ", changed.GetRemoved()))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func refused(t *testing.T, err error, reason string) {
	t.Helper()
	if err == nil || fault.From(err).Reason != reason {
		t.Errorf("got %v, want %s", err, reason)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %.200v, want %.200v", got, want)
	}
}

func newDB(t *testing.T) *statedb.DB {
	db, err := statedb.OpenRelaxed(t.Context(), filepath.Join(t.TempDir(), "storage.db"), schema.Migrations)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func start(t testing.TB, files lake.FS, db *statedb.DB) fixture {
	log, heard := slog.New(slog.DiscardHandler), &listener{}
	lakeStore, err := store.Open(files, log)
	must(t, err)
	server, err := NewServer(Config{Store: lakeStore, DB: db, Gate: lifecycle.NewGate(false), Events: heard, Log: log})
	must(t, err)
	stop := sync.OnceFunc(func() {
		server.Close()
		lakeStore.Close()
	})
	t.Cleanup(stop)
	return fixture{server, t, db, heard, stop}
}

// withBucket starts a server on an empty lake, and makes the bucket.
func withBucket(t testing.TB, files lake.FS, db *statedb.DB) fixture {
	f := start(t, files, db)
	must(t, errorOf(f.CreateBucket(t.Context(), &storagev1.CreateBucketRequest{Bucket: bucket})))
	return f
}

// onDisk is withBucket on real files. It also gives the bucket's folder.
func onDisk(t *testing.T) (fixture, string) {
	disk, err := lake.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, disk.Close()) })
	return withBucket(t, disk, newDB(t)), disk.OSPath(bucket)
}

func named(key string) *storagev1.ObjectName { return &storagev1.ObjectName{Bucket: bucket, Key: key} }

func text(content string) objects.Body { return objects.Body{Reader: strings.NewReader(content)} }

func md5Of(content string) string { return fmt.Sprintf("%x", md5.Sum([]byte(content))) }

func (f fixture) put(key, content string) error { return f.putIf(key, content, nil) }

func (f fixture) putIf(key, content string, conditions *storagev1.Conditions) error {
	return errorOf(f.Put(f.t.Context(), &storagev1.NewObject{Name: named(key), Conditions: conditions}, text(content)))
}

func (f fixture) read(selection *storagev1.Selection) (string, *storagev1.ObjectInfo, error) {
	download, err := f.Open(f.t.Context(), selection)
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = download.Close() }()
	var content bytes.Buffer
	_, err = io.Copy(&content, download)
	return content.String(), download.GetInfo(), err
}

// get gives an object's content, or the reason why there is none.
func (f fixture) get(key string) string {
	content, _, err := f.read(&storagev1.Selection{Name: named(key)})
	if err != nil {
		return fault.From(err).Reason
	}
	return content
}

func (f fixture) stat(key string) *storagev1.ObjectInfo {
	f.t.Helper()
	reply, err := f.StatObject(f.t.Context(), &storagev1.StatObjectRequest{Selection: &storagev1.Selection{Name: named(key)}})
	must(f.t, err)
	return reply.GetSelected().GetInfo()
}

func (f fixture) delete(key string) error { return f.deleteIf(named(key), "") }

func (f fixture) deleteIf(name *storagev1.ObjectName, etag string) error {
	request := &storagev1.DeleteObjectsRequest{Bucket: name.GetBucket(), Objects: []*storagev1.Deletion{{Key: name.GetKey(), IfMatch: etag}}}
	reply, err := f.DeleteObjects(f.t.Context(), request)
	if len(reply.GetFailures()) > 0 {
		return objects.FaultOf(reply.GetFailures()[0])
	}
	return err
}

// list gives the keys and the common prefixes of all pages.
func (f fixture) list(request *storagev1.ListKeysRequest) (keys, prefixes []string) {
	f.t.Helper()
	for request.Bucket = bucket; ; {
		page, err := f.ListKeys(f.t.Context(), request)
		must(f.t, err)
		for _, object := range page.GetObjects() {
			keys = append(keys, object.GetKey())
		}
		prefixes = append(prefixes, page.GetCommonPrefixes()...)
		if request.After = page.GetNext(); request.After == "" {
			return keys, prefixes
		}
	}
}

func (f fixture) keys() string {
	keys, _ := f.list(&storagev1.ListKeysRequest{Limit: pageSize})
	return strings.Join(keys, " ")
}

func (f fixture) begin(key string, checksum *storagev1.Checksum) *storagev1.MultipartRef {
	f.t.Helper()
	reply, err := f.CreateMultipart(f.t.Context(), &storagev1.CreateMultipartRequest{Name: named(key), Checksum: checksum})
	must(f.t, err)
	return reply.GetUpload().GetRef()
}

func (f fixture) putPart(upload *storagev1.MultipartRef, number int32, content string) (*storagev1.PartInfo, error) {
	part := &storagev1.NewPart{Upload: upload, Number: number, Expected: &storagev1.Expected{Size: new(int64(len(content)))}}
	return f.UploadPart(f.t.Context(), part, text(content))
}

func (f fixture) part(upload *storagev1.MultipartRef, number int32, content string) *storagev1.PartInfo {
	f.t.Helper()
	part, err := f.putPart(upload, number, content)
	must(f.t, err)
	return part
}

func (f fixture) complete(upload *storagev1.MultipartRef, parts ...*storagev1.PartInfo) error {
	return errorOf(f.CompleteMultipart(f.t.Context(), &storagev1.CompleteMultipartRequest{Upload: upload, Parts: parts}))
}

// fullPart is as short as a part may be that is not the last.
func fullPart(letter string) string { return strings.Repeat(letter, 5<<20) }
