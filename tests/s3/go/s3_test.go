// Package s3test drives an S3 server through minio-go, which signs each chunk of a body over HTTP.
// tests/s3/test_clients.py runs it, and names the server in the environment.
package s3test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const partSize = 5 << 20

type bucket struct {
	*testing.T
	client *minio.Client
	name   string
}

func newBucket(t *testing.T) bucket {
	t.Helper()
	b := bucket{T: t, name: fmt.Sprintf("go-%x", rand.Uint64())}
	options := &minio.Options{
		Creds:           credentials.NewStaticV4(os.Getenv("S3_ACCESS_KEY"), os.Getenv("S3_SECRET_KEY"), ""),
		TrailingHeaders: true,
		MaxRetries:      1,
	}
	if file := os.Getenv("S3_AUTHORITY"); file != "" {
		authority, err := os.ReadFile(file)
		b.check(err)
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(authority)
		options.Secure, options.Transport = true, &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	}
	var err error
	b.client, err = minio.New(os.Getenv("S3_HOST"), options)
	b.check(err)
	b.check(b.client.MakeBucket(t.Context(), b.name, minio.MakeBucketOptions{}))
	return b
}

func (b bucket) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bucket) put(key string, body []byte, options minio.PutObjectOptions) error {
	options.PartSize = partSize
	_, err := b.client.PutObject(b.Context(), b.name, key, bytes.NewReader(body), int64(len(body)), options)
	return err
}

func (b bucket) expect(key string, want []byte) {
	b.Helper()
	object, err := b.client.GetObject(b.Context(), b.name, key, minio.GetObjectOptions{})
	b.check(err)
	got, err := io.ReadAll(object)
	b.check(err)
	if !bytes.Equal(got, want) {
		b.Errorf("%s: got %d other bytes for %d", key, len(got), len(want))
	}
}

func (b bucket) keys(options minio.ListObjectsOptions) []string {
	b.Helper()
	var keys []string
	for object := range b.client.ListObjects(b.Context(), b.name, options) {
		b.check(object.Err)
		keys = append(keys, object.Key)
	}
	return keys
}

func noise(size int) []byte {
	body := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(body)
	return body
}

func TestSizesAroundAChunkAndAPart(t *testing.T) {
	b := newBucket(t)
	for _, size := range []int{0, 1, 64 << 10, 64<<10 + 1, partSize + 1} {
		for _, md5 := range []bool{false, true} {
			b.check(b.put("a", noise(size), minio.PutObjectOptions{SendContentMd5: md5}))
			b.expect("a", noise(size))
		}
	}
	_, err := b.client.PutObject(t.Context(), b.name, "unsized", bytes.NewBuffer(noise(partSize+7)), -1, minio.PutObjectOptions{PartSize: partSize})
	b.check(err)
	b.expect("unsized", noise(partSize+7))
}

func TestChecksumsOfTheWholeObject(t *testing.T) {
	b := newBucket(t)
	for _, algorithm := range []minio.ChecksumType{minio.ChecksumFullObjectCRC32, minio.ChecksumFullObjectCRC32C, minio.ChecksumCRC64NVME} {
		for _, size := range []int{100, partSize + 100} {
			b.check(b.put("a", noise(size), minio.PutObjectOptions{Checksum: algorithm}))
			info, err := b.client.StatObject(t.Context(), b.name, "a", minio.StatObjectOptions{Checksum: true})
			b.check(err)
			got := info.ChecksumCRC32 + info.ChecksumCRC32C + info.ChecksumCRC64NVME
			if want := algorithm.ChecksumBytes(noise(size)).Encoded(); got != want {
				t.Errorf("%v of %d bytes: got %q, want %q", algorithm, size, got, want)
			}
		}
	}
}

func TestConditionalPut(t *testing.T) {
	b := newBucket(t)
	var absent minio.PutObjectOptions
	absent.SetMatchETagExcept("*")
	for key, size := range map[string]int{"whole": 5, "in parts": partSize + 5} {
		b.check(b.put(key, noise(size), absent))
		if err := b.put(key, noise(size+1), absent); minio.ToErrorResponse(err).Code != "PreconditionFailed" {
			t.Errorf("%s: got %v", key, err)
		}
		b.expect(key, noise(size))
	}
}

func TestCompose(t *testing.T) {
	b := newBucket(t)
	b.check(b.put("a b+c", noise(partSize), minio.PutObjectOptions{}))
	whole := minio.CopySrcOptions{Bucket: b.name, Object: "a b+c"}
	piece := minio.CopySrcOptions{Bucket: b.name, Object: "a b+c", MatchRange: true, Start: 3, End: 9}
	_, err := b.client.ComposeObject(t.Context(), minio.CopyDestOptions{Bucket: b.name, Object: "joined"}, whole, piece)
	b.check(err)
	b.expect("joined", append(noise(partSize), noise(10)[3:]...))
}

func TestListAndRemove(t *testing.T) {
	b := newBucket(t)
	want := []string{"a b", "a%2Fb", "a+b", "a-b", "a/b", "a/é"}
	for _, key := range want {
		b.check(b.put(key, nil, minio.PutObjectOptions{}))
	}
	for _, v1 := range []bool{false, true} {
		if got := b.keys(minio.ListObjectsOptions{Recursive: true, MaxKeys: 2, UseV1: v1}); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
	all := b.client.ListObjects(t.Context(), b.name, minio.ListObjectsOptions{Recursive: true, WithVersions: true})
	for failure := range b.client.RemoveObjects(t.Context(), b.name, all, minio.RemoveObjectsOptions{}) {
		t.Error(failure.Err)
	}
	b.check(b.client.RemoveBucket(t.Context(), b.name))
}
