package buckets

import (
	"context"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"tarn/internal/fault"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/gateway/internal/databricks/rest"
)

const pageSize = 1000

// entry is an object, or a folder: a prefix that ends in a slash.
type entry struct {
	Key      string `json:"key"`
	IsFolder bool   `json:"is_folder"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified_ms,omitzero"`
	ETag     string `json:"etag,omitzero"`
	// Data is the part of the content that was asked for.
	Data []byte `json:"data,omitempty"`
}

func entryOf(info *storagev1.ObjectInfo) entry {
	key := info.GetKey()
	return entry{Key: key, IsFolder: strings.HasSuffix(key, "/"), Size: info.GetSize(), Modified: info.GetModifiedMs(), ETag: info.GetEtag()}
}

func (h routes) listObjects(c *gin.Context) (any, error) {
	recursive, err := rest.QueryBool(c, "recursive")
	if err != nil {
		return nil, err
	}
	request := &storagev1.ListKeysRequest{Bucket: c.Param("bucket"), Prefix: c.Query("prefix"), After: c.Query("page_token"), Limit: pageSize}
	if !recursive {
		request.Delimiter = "/"
	}
	page, err := h.objects.ListKeys(c, request)
	entries := []entry{}
	for _, prefix := range page.GetCommonPrefixes() {
		entries = append(entries, entry{Key: prefix, IsFolder: true})
	}
	for _, info := range page.GetObjects() {
		// A folder's marker is not among what the folder holds.
		if found := entryOf(info); !found.IsFolder || found.Key != request.Prefix {
			entries = append(entries, found)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.Key, b.Key) })
	return gin.H{"objects": entries, "next_page_token": page.GetNext()}, err
}

// find gives the object of that key, or else the folder. The empty key is the top of the bucket.
func (h routes) find(ctx context.Context, bucket, key string) (entry, error) {
	folder := key
	if key != "" && !strings.HasSuffix(key, "/") {
		found, err := h.objects.Stat(ctx, &storagev1.Selection{Name: &storagev1.ObjectName{Bucket: bucket, Key: key}})
		if err == nil || fault.From(err).Reason != objects.NoSuchKey {
			return entryOf(found.GetInfo()), err
		}
		folder += "/"
	}
	page, err := h.objects.ListKeys(ctx, &storagev1.ListKeysRequest{Bucket: bucket, Prefix: folder, Delimiter: "/", Limit: 1})
	if err == nil && key != "" && len(page.GetObjects())+len(page.GetCommonPrefixes()) == 0 {
		err = fault.New(fault.NotFound, objects.NoSuchKey, "There is nothing at s3://%s/%s.", bucket, key)
	}
	return entry{Key: folder, IsFolder: true}, err
}

func (h routes) remove(c *gin.Context) (any, error) {
	name, err := nameOf(c)
	if err != nil {
		return nil, err
	}
	recursive, err := rest.QueryBool(c, "recursive")
	if err != nil {
		return nil, err
	}
	found, err := h.find(c, name.Bucket, name.Key)
	switch {
	case err != nil:
		return nil, err
	case !found.IsFolder:
		return gin.H{"deleted": 1}, h.objects.Delete(c, name, "")
	case !recursive:
		return nil, fault.Invalidf("s3://%s/%s is a folder. Deleting it with all that it holds needs recursive.", name.Bucket, found.Key)
	}
	count, err := h.removeAll(c, name.Bucket, found.Key)
	return gin.H{"deleted": count}, err
}

// removeAll deletes every key with a prefix, and stops at the first page in which one cannot be.
func (h routes) removeAll(ctx context.Context, bucket, prefix string) (count int, err error) {
	listing := &storagev1.ListKeysRequest{Bucket: bucket, Prefix: prefix, Limit: pageSize}
	for {
		page, err := h.objects.ListKeys(ctx, listing)
		if err != nil || len(page.GetObjects()) == 0 {
			return count, err
		}
		request := &storagev1.DeleteObjectsRequest{Bucket: bucket}
		for _, info := range page.GetObjects() {
			request.Objects = append(request.Objects, &storagev1.Deletion{Key: info.GetKey()})
		}
		reply, err := h.objects.DeleteObjects(ctx, request)
		if failures := reply.GetFailures(); len(failures) > 0 {
			err = objects.FaultOf(failures[0])
		}
		count += len(request.Objects)
		if listing.After = page.GetNext(); err != nil || listing.After == "" {
			return count, err
		}
	}
}
