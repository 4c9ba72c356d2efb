package buckets

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/keyspace"
	"tarn/services/storage/internal/multipart"
)

// ListBuckets implements ObjectService. It leaves out the reserved bucket, so that a script which empties every bucket spares the tables.
func (s *Server) ListBuckets(context.Context, *storagev1.ListBucketsRequest) (*storagev1.ListBucketsResponse, error) {
	names, err := s.space.Buckets()
	if err != nil {
		return nil, err
	}
	reply := &storagev1.ListBucketsResponse{}
	for _, name := range names {
		bucket, err := s.bucket(name)
		if name == string(lake.System) || fault.Is(err, fault.NotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		reply.Buckets = append(reply.Buckets, bucket)
	}
	return reply, nil
}

// GetBucket implements ObjectService.
func (s *Server) GetBucket(_ context.Context, request *storagev1.GetBucketRequest) (*storagev1.GetBucketResponse, error) {
	bucket, err := s.bucket(request.GetBucket())
	return &storagev1.GetBucketResponse{Bucket: bucket}, err
}

func (s *Server) bucket(name string) (*storagev1.Bucket, error) {
	if err := objects.CheckBucket(name); err != nil {
		return nil, err
	}
	folder, err := s.space.Find(keyspace.Name{Bucket: name})
	if err != nil {
		return nil, err
	}
	bucket := &storagev1.Bucket{Name: name, CreatedMs: folder.ModTime().UnixMilli()}
	record, err := s.records.Find(keyspace.Marker(keyspace.Name{Bucket: name}))
	if record != nil {
		bucket.CreatedMs, bucket.Tags = record.Stored.GetModifiedMs(), record.Stored.GetAttributes().GetTags()
	}
	return bucket, err
}

func (s *Server) recordBucket(name keyspace.Name, createdMs int64, tags map[string]string) error {
	return s.records.Store(keyspace.Marker(name), &storagev1.ObjectInfo{ModifiedMs: createdMs, Attributes: &storagev1.Attributes{Tags: tags}})
}

// changeBucket runs a change to a bucket itself, inside the gate and under the bucket's lock.
func (s *Server) changeBucket(ctx context.Context, bucket string, change func(keyspace.Name) error) error {
	leave, err := s.gate.Enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	if err := objects.CheckBucket(bucket); err != nil {
		return err
	}
	name := keyspace.Name{Bucket: bucket}
	lock := s.lockOf(name)
	lock.Lock()
	defer lock.Unlock()
	return explain(change(name), name)
}

// CreateBucket implements ObjectService.
func (s *Server) CreateBucket(ctx context.Context, request *storagev1.CreateBucketRequest) (*storagev1.CreateBucketResponse, error) {
	return &storagev1.CreateBucketResponse{}, s.changeBucket(ctx, request.GetBucket(), func(name keyspace.Name) error {
		if err := checkTags(request.GetTags(), maxBucketTags); err != nil {
			return err
		}
		exists := fault.New(fault.AlreadyExists, objects.BucketAlreadyOwnedByYou, "The bucket %s exists already.", name.Bucket)
		if _, err := s.space.Find(name); err == nil {
			return exists
		} else if !fault.Is(err, fault.NotFound) {
			return err
		}
		if _, err := lake.Lstat(s.files, name.Path()); err == nil {
			return fault.New(fault.Invalid, objects.InvalidBucketName, "The name %s is taken in the lake by something that is not a bucket.", name.Bucket)
		}
		if err := s.recordBucket(name, time.Now().UnixMilli(), request.GetTags()); err != nil {
			return err
		}
		if err := s.files.Mkdir(name.Path()); errors.Is(err, fs.ErrExist) {
			return exists
		} else if err != nil {
			return err
		}
		return s.files.Sync(lake.Root)
	})
}

// SetBucketTags implements ObjectService.
func (s *Server) SetBucketTags(ctx context.Context, request *storagev1.SetBucketTagsRequest) (*storagev1.SetBucketTagsResponse, error) {
	return &storagev1.SetBucketTagsResponse{}, s.changeBucket(ctx, request.GetBucket(), func(name keyspace.Name) error {
		if err := checkTags(request.GetTags(), maxBucketTags); err != nil {
			return err
		}
		bucket, err := s.bucket(name.Bucket)
		if err != nil {
			return err
		}
		return s.recordBucket(name, bucket.GetCreatedMs(), request.GetTags())
	})
}

// DeleteBucket implements ObjectService.
func (s *Server) DeleteBucket(ctx context.Context, request *storagev1.DeleteBucketRequest) (*storagev1.DeleteBucketResponse, error) {
	if err := s.changeBucket(ctx, request.GetBucket(), func(name keyspace.Name) error { return s.deleteBucket(ctx, name) }); err != nil {
		return nil, err
	}
	// Completing an upload takes a key's lock under the upload's, so this waits until the bucket's is free.
	inBucket := func(upload *multipart.Upload) bool {
		return upload.Info.GetRef().GetName().GetBucket() == request.GetBucket()
	}
	return &storagev1.DeleteBucketResponse{}, s.uploads.AbortEach(inBucket)
}

func (s *Server) deleteBucket(ctx context.Context, name keyspace.Name) error {
	if name.IsSystem() {
		return fault.New(fault.Denied, objects.AccessDenied, "The bucket %s holds the managed tables, and cannot be removed.", name.Bucket)
	}
	if gone, err := s.space.Clear(ctx, name); err != nil {
		return err
	} else if !gone {
		return fault.New(fault.Precondition, objects.BucketNotEmpty, "The bucket %s is not empty.", name.Bucket)
	}
	if err := s.files.Sync(lake.Root); err != nil {
		return err
	}
	return s.records.RemoveBucket(name.Bucket)
}
