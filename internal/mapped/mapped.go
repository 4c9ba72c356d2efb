// Package mapped reads buckets that lie on other S3 servers, through a cache in the lake.
//
// Every Fetch asks the server, so a copy is never used unchecked, and a server that does not answer
// is an error. A bucket's copies together stay within a limit. The processes that share a lake
// share the cache, and take turns by file locks. Nothing is ever written to the server.
//
// Beside the copies in lake.Mapped, each bucket has a folder in .tarn/mapping, with the downloads
// under way and a locked file for each key that is in use.
package mapped

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

const (
	bookkeeping = lake.Private + "/mapping"
	// Clients retry for minutes by default, and a statement should fail sooner.
	attempts, connectLimit, answerLimit = 2, 5 * time.Second, 30 * time.Second
)

// Form is how a mapping is written.
const Form = "NAME=https://ACCESS_KEY:SECRET_KEY@HOST/BUCKET"

// Bucket is one mapped bucket. It implements lake.Remote, and is safe for concurrent use.
type Bucket struct {
	// Name is the bucket's name in Tarn.
	Name string
	// Server calls the other server, where the bucket is called There.
	Server minio.Core
	There  string

	// copies and books are the bucket's own folders in lake.Mapped and in bookkeeping.
	copies, books *lake.Disk
	limit         int64
}

// Parse reads a mapping, which may have ?region=REGION at its end, or no keys. Its errors never repeat a key.
func Parse(mapping string) (*Bucket, error) {
	name, address, _ := strings.Cut(mapping, "=")
	if s3utils.CheckValidBucketNameStrict(name) != nil || lake.Path(name) == lake.System {
		return nil, fmt.Errorf("a mapping must be %s, and NAME a valid name for a bucket", Form)
	}
	scheme, address, _ := strings.Cut(address, "://")
	var accessKey, secretKey string
	if at := strings.LastIndex(address, "@"); at >= 0 { // A secret key often has a slash, so this is no URL yet.
		accessKey, secretKey, _ = strings.Cut(address[:at], ":")
		address = address[at+1:]
	}
	malformed := fmt.Errorf("the mapping of %s must be %s, with ?region=REGION if need be", name, Form)
	parsed, err := url.Parse(scheme + "://" + address)
	if err != nil || scheme != "http" && scheme != "https" || (accessKey == "") != (secretKey == "") {
		return nil, malformed
	}
	there, query := strings.Trim(parsed.Path, "/"), parsed.Query()
	client, err := minio.New(parsed.Host, &minio.Options{
		Creds: credentials.NewStaticV4(accessKey, secretKey, ""), Secure: scheme == "https", Region: query.Get("region"),
		Transport: transport(), MaxRetries: attempts,
	})
	if query.Del("region"); err != nil || len(query) > 0 || s3utils.CheckValidBucketName(there) != nil {
		return nil, malformed
	}
	return &Bucket{Name: name, Server: minio.Core{Client: client}, There: there}, nil
}

func transport() http.RoundTripper {
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectLimit}).DialContext,
		TLSHandshakeTimeout: connectLimit, ResponseHeaderTimeout: answerLimit, IdleConnTimeout: time.Minute,
		MaxIdleConnsPerHost: downloadsAtOnce, DisableCompression: true,
	}
}

// Attach maps the bucket in a lake, with a cache of limit bytes. It calls no server.
func (b *Bucket) Attach(disk *lake.Disk, limit int64) (err error) {
	if _, err := disk.Stat(lake.Path(b.Name)); err == nil {
		return fmt.Errorf("the lake has a bucket %s of its own, which the mapping would hide: choose another name", b.Name)
	}
	if b.copies, err = lake.Open(disk.OSPath(lake.Mapped.Join(b.Name))); err != nil {
		return err
	}
	if b.books, err = lake.Open(disk.OSPath(bookkeeping.Join(b.Name))); err != nil {
		return errors.Join(err, b.copies.Close())
	}
	b.limit = limit
	disk.Map(b.Name, b)
	return nil
}

// Close follows Attach. The copies stay for the next start.
func (b *Bucket) Close() error { return errors.Join(b.copies.Close(), b.books.Close()) }

// Explain turns a failure of the other server into a fault that names it. No client retries that fault.
func (b *Bucket) Explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	where := fmt.Sprintf("The bucket %s is mapped to %s/%s", b.Name, b.Server.EndpointURL(), b.There)
	switch refusal := minio.ToErrorResponse(err); {
	case refusal.Code == minio.NoSuchBucket:
		return fault.New(fault.Precondition, "", "%s, which does not exist.", where)
	case refusal.StatusCode == http.StatusForbidden:
		return fault.New(fault.Denied, "PERMISSION_DENIED", "%s, which refuses the keys: %s", where, refusal.Code)
	}
	return fault.New(fault.Precondition, "", "%s, which cannot be read: %v.", where, err)
}

// Probe implements lake.Remote.
func (b *Bucket) Probe(ctx context.Context, key string) (exists, isFolder bool, err error) {
	for object := range b.Server.ListObjectsIter(ctx, b.There, minio.ListObjectsOptions{Prefix: folderPrefix(key), MaxKeys: 1}) {
		return object.Err == nil, object.Err == nil, b.Explain(ctx, object.Err)
	}
	if key == "" {
		return true, true, ctx.Err()
	}
	object, err := b.Find(ctx, key)
	return object != nil, false, err
}

// Find gives nil if the server has no such object. It lists, since a listing has a finer time than a HEAD.
func (b *Bucket) Find(ctx context.Context, key string) (*minio.ObjectInfo, error) {
	for object := range b.Server.ListObjectsIter(ctx, b.There, minio.ListObjectsOptions{Prefix: key, MaxKeys: 1, Recursive: true}) {
		if object.Err != nil || object.Key != key {
			return nil, b.Explain(ctx, object.Err)
		}
		return &object, nil
	}
	return nil, ctx.Err()
}

func folderPrefix(key string) string {
	if key == "" {
		return ""
	}
	return key + "/"
}
