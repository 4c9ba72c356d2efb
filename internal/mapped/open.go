package mapped

import (
	"context"
	"io"
	"io/fs"
	"time"

	"github.com/minio/minio-go/v7"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

// largestShare is the part of the cache that one object may take when an S3 client reads it.
const largestShare = 4

// Open reads a range, which is not empty, of an object that the server has just described. The bytes
// come from the cache. Those of an object that it cannot hold come straight from the server.
func (b *Bucket) Open(ctx context.Context, object minio.ObjectInfo, offset, length int64) (io.ReadCloser, error) {
	file := b.openCopy(object)
	if file == nil && object.Size <= b.limit/largestShare && fs.ValidPath(object.Key) && b.Fetch(ctx, object.Key) == nil {
		file = b.openCopy(object)
	}
	if file != nil {
		return struct {
			io.Reader
			io.Closer
		}{io.NewSectionReader(file, offset, length), file}, nil
	}
	var options minio.GetObjectOptions
	if options.SetMatchETag(object.ETag) != nil || options.SetRange(offset, offset+length-1) != nil {
		return nil, fault.New(fault.Precondition, "", "The server of the mapped bucket %s gave no ETag for %q.", b.Name, object.Key)
	}
	body, _, _, err := b.Server.GetObject(ctx, b.There, object.Key, options)
	return body, b.Explain(ctx, err)
}

// openCopy gives nil unless the cache has this version of an object.
func (b *Bucket) openCopy(object minio.ObjectInfo) lake.Reader {
	if !fs.ValidPath(object.Key) {
		return nil
	}
	file, err := b.copies.Open(lake.Path(object.Key))
	if err != nil {
		return nil
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.ModTime().Unix() == object.LastModified.Unix() {
		object.LastModified = info.ModTime().Truncate(time.Millisecond) // A HEAD gives only whole seconds.
		if versionOf(object).equal(version{info.Size(), info.ModTime()}) {
			return file
		}
	}
	_ = file.Close()
	return nil
}
