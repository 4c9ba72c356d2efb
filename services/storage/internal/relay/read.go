package relay

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/minio/minio-go/v7"

	"tarn/internal/fault"
	"tarn/internal/mapped"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/buckets"
)

var keptHeaders = []string{"Cache-Control", "Content-Disposition", "Content-Encoding", "Content-Language", "Content-Type"}

func (s *server) StatObject(ctx context.Context, request *storagev1.StatObjectRequest) (*storagev1.StatObjectResponse, error) {
	bucket := s.buckets[request.GetSelection().GetName().GetBucket()]
	if bucket == nil {
		return s.Service.StatObject(ctx, request)
	}
	_, selected, err := choose(ctx, bucket, request.GetSelection())
	return &storagev1.StatObjectResponse{Selected: selected}, err
}

func (s *server) Open(ctx context.Context, selection *storagev1.Selection) (*objects.Download, error) {
	bucket := s.buckets[selection.GetName().GetBucket()]
	if bucket == nil {
		return s.Service.Open(ctx, selection)
	}
	object, selected, err := choose(ctx, bucket, selection)
	body := io.ReadCloser(http.NoBody)
	if err == nil && selected.GetLength() > 0 {
		body, err = bucket.Open(ctx, object, selected.GetOffset(), selected.GetLength())
	}
	if err != nil {
		return nil, err
	}
	return &objects.Download{Selected: selected, Content: content{body}}, nil
}

type content struct{ io.ReadCloser }

func (c content) WriteTo(w io.Writer) (int64, error) { return io.Copy(w, c.ReadCloser) }

func (s *server) ReadObject(request *storagev1.ReadObjectRequest, stream storagev1.ObjectService_ReadObjectServer) error {
	return buckets.SendObject(s, request, stream)
}

// choose has the other server describe an object.
func choose(ctx context.Context, bucket *mapped.Bucket, selection *storagev1.Selection) (minio.ObjectInfo, *storagev1.Selected, error) {
	if selection.GetPartNumber() != 0 {
		return minio.ObjectInfo{}, nil, fault.NotImplemented("partNumber in a bucket that is mapped to another S3 server")
	}
	object, err := bucket.Server.StatObject(ctx, bucket.There, selection.GetName().GetKey(), minio.StatObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return object, nil, fault.New(fault.NotFound, objects.NoSuchKey, "The specified key does not exist.")
	} else if err != nil {
		return object, nil, bucket.Explain(ctx, err)
	}
	info := describe(object)
	info.Attributes = attributesOf(object)
	selected, err := buckets.Choose(selection, info)
	return object, selected, err
}

func describe(object minio.ObjectInfo) *storagev1.ObjectInfo {
	return &storagev1.ObjectInfo{Key: object.Key, Size: object.Size, ModifiedMs: object.LastModified.UnixMilli(), Etag: strings.Trim(object.ETag, `"`)}
}

func attributesOf(object minio.ObjectInfo) *storagev1.Attributes {
	attributes := &storagev1.Attributes{Headers: map[string]string{}, Metadata: map[string]string{}}
	for _, name := range keptHeaders {
		if value := object.Metadata.Get(name); value != "" {
			attributes.Headers[name] = value
		}
	}
	for name, value := range object.UserMetadata {
		attributes.Metadata[strings.ToLower(name)] = value
	}
	return attributes
}
