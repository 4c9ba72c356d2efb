package mapped

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
)

// Entry is an object in a folder, or a folder in it, whose name ends in a slash and which has no size and no time.
type Entry struct {
	Name             string
	Size, ModifiedMs int64
}

// Entries gives the first entries of a folder, in order, and copies nothing.
func (b *Bucket) Entries(ctx context.Context, key string, limit int) ([]Entry, error) {
	// The server sends a page's objects before its folders, so the first entries may lie anywhere in it.
	const pageSize = 1000
	var entries []Entry
	for object := range b.Server.ListObjectsIter(ctx, b.There, minio.ListObjectsOptions{Prefix: folderPrefix(key), MaxKeys: pageSize}) {
		if object.Err != nil {
			return nil, b.Explain(ctx, object.Err)
		}
		if name := strings.TrimPrefix(object.Key, folderPrefix(key)); name != "" {
			entries = append(entries, Entry{name, object.Size, max(0, object.LastModified.UnixMilli())})
		}
		if len(entries) >= limit+pageSize {
			break
		}
	}
	slices.SortFunc(entries, func(x, y Entry) int { return cmp.Compare(x.Name, y.Name) })
	return entries[:min(len(entries), limit)], ctx.Err()
}
