package relay

import (
	"cmp"
	"context"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// No upload in parts can begin in a mapped bucket, so the other calls about one find nothing.

func (s *server) refuseChange(bucket string) error {
	if s.buckets[bucket] == nil {
		return nil
	}
	return lake.CheckWritable(lake.Mapped.Join(bucket))
}

func (s *server) refuseCopy(source *storagev1.Selection) error {
	if bucket := source.GetName().GetBucket(); s.buckets[bucket] != nil {
		return fault.NotImplemented("copying on the server from the bucket %s, which is mapped to another S3 server", bucket)
	}
	return nil
}

func (s *server) SetBucketTags(ctx context.Context, request *storagev1.SetBucketTagsRequest) (*storagev1.SetBucketTagsResponse, error) {
	if err := s.refuseChange(request.GetBucket()); err != nil {
		return nil, err
	}
	return s.Service.SetBucketTags(ctx, request)
}

func (s *server) DeleteBucket(ctx context.Context, request *storagev1.DeleteBucketRequest) (*storagev1.DeleteBucketResponse, error) {
	if err := s.refuseChange(request.GetBucket()); err != nil {
		return nil, err
	}
	return s.Service.DeleteBucket(ctx, request)
}

func (s *server) SetObjectTags(ctx context.Context, request *storagev1.SetObjectTagsRequest) (*storagev1.SetObjectTagsResponse, error) {
	if err := s.refuseChange(request.GetName().GetBucket()); err != nil {
		return nil, err
	}
	return s.Service.SetObjectTags(ctx, request)
}

func (s *server) DeleteObjects(ctx context.Context, request *storagev1.DeleteObjectsRequest) (*storagev1.DeleteObjectsResponse, error) {
	if err := s.refuseChange(request.GetBucket()); err != nil {
		return nil, err
	}
	return s.Service.DeleteObjects(ctx, request)
}

func (s *server) CreateMultipart(ctx context.Context, request *storagev1.CreateMultipartRequest) (*storagev1.CreateMultipartResponse, error) {
	if err := s.refuseChange(request.GetName().GetBucket()); err != nil {
		return nil, err
	}
	return s.Service.CreateMultipart(ctx, request)
}

func (s *server) CopyObject(ctx context.Context, request *storagev1.CopyObjectRequest) (*storagev1.CopyObjectResponse, error) {
	if err := cmp.Or(s.refuseChange(request.GetTarget().GetBucket()), s.refuseCopy(request.GetSource())); err != nil {
		return nil, err
	}
	return s.Service.CopyObject(ctx, request)
}

func (s *server) CopyPart(ctx context.Context, request *storagev1.CopyPartRequest) (*storagev1.CopyPartResponse, error) {
	if err := s.refuseCopy(request.GetSource()); err != nil {
		return nil, err
	}
	return s.Service.CopyPart(ctx, request)
}

func (s *server) Put(ctx context.Context, object *storagev1.NewObject, body objects.Body) (*storagev1.ObjectInfo, error) {
	if err := s.refuseChange(object.GetName().GetBucket()); err != nil {
		return nil, err
	}
	return s.Service.Put(ctx, object, body)
}

func (s *server) PutObject(stream storagev1.ObjectService_PutObjectServer) error {
	first, err := stream.Recv()
	if err := cmp.Or(err, s.refuseChange(first.GetObject().GetName().GetBucket())); err != nil {
		return err
	}
	return s.Service.PutObject(&rewound{stream, first})
}

// rewound is a stream whose first message is received once more.
type rewound struct {
	storagev1.ObjectService_PutObjectServer
	first *storagev1.PutObjectRequest
}

func (r *rewound) Recv() (*storagev1.PutObjectRequest, error) {
	if first := r.first; first != nil {
		r.first = nil
		return first, nil
	}
	return r.ObjectService_PutObjectServer.Recv()
}
