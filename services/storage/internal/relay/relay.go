// Package relay serves S3's clients the buckets that are mapped to other servers.
//
// It stands before the service of the lake's own buckets, and passes on every call about those.
// For a mapped bucket it asks the other server each time, and refuses all changes by name.
package relay

import (
	"cmp"
	"context"
	"slices"

	"tarn/internal/fault"
	"tarn/internal/mapped"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

const mostKeys = 1000

// Service serves buckets, over gRPC and to a caller in this process.
type Service interface {
	storagev1.ObjectServiceServer
	objects.Bodies
}

type server struct {
	Service
	buckets map[string]*mapped.Bucket
}

// Before gives local with the mapped buckets added.
func Before(local Service, buckets []*mapped.Bucket) Service {
	if len(buckets) == 0 {
		return local
	}
	s := &server{local, map[string]*mapped.Bucket{}}
	for _, bucket := range buckets {
		s.buckets[bucket.Name] = bucket
	}
	return s
}

func (s *server) ListBuckets(ctx context.Context, request *storagev1.ListBucketsRequest) (*storagev1.ListBucketsResponse, error) {
	reply, err := s.Service.ListBuckets(ctx, request)
	if err != nil {
		return nil, err
	}
	for name := range s.buckets {
		reply.Buckets = append(reply.Buckets, &storagev1.Bucket{Name: name})
	}
	slices.SortFunc(reply.Buckets, func(a, b *storagev1.Bucket) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return reply, nil
}

func (s *server) GetBucket(ctx context.Context, request *storagev1.GetBucketRequest) (*storagev1.GetBucketResponse, error) {
	bucket := s.buckets[request.GetBucket()]
	if bucket == nil {
		return s.Service.GetBucket(ctx, request)
	}
	_, _, err := bucket.Probe(ctx, "")
	return &storagev1.GetBucketResponse{Bucket: &storagev1.Bucket{Name: bucket.Name}}, err
}

func (s *server) CreateBucket(ctx context.Context, request *storagev1.CreateBucketRequest) (*storagev1.CreateBucketResponse, error) {
	if s.buckets[request.GetBucket()] != nil {
		return nil, fault.New(fault.AlreadyExists, objects.BucketAlreadyOwnedByYou, "The bucket %s is mapped to another S3 server.", request.GetBucket())
	}
	return s.Service.CreateBucket(ctx, request)
}

func (s *server) ListKeys(ctx context.Context, request *storagev1.ListKeysRequest) (*storagev1.ListKeysResponse, error) {
	bucket := s.buckets[request.GetBucket()]
	if bucket == nil {
		return s.Service.ListKeys(ctx, request)
	}
	limit := min(int(request.GetLimit()), mostKeys)
	if limit <= 0 {
		return &storagev1.ListKeysResponse{}, nil
	}
	// One more, since the server repeats a common prefix that the last page ended on.
	page, err := bucket.Server.ListObjectsV2(bucket.There, request.GetPrefix(), request.GetAfter(), "", request.GetDelimiter(), min(limit+1, mostKeys))
	if err != nil {
		return nil, bucket.Explain(ctx, err)
	}
	var names []string
	found := map[string]*storagev1.ObjectInfo{}
	for _, object := range page.Contents {
		names, found[object.Key] = append(names, object.Key), describe(object)
	}
	for _, common := range page.CommonPrefixes {
		names = append(names, common.Prefix)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name <= request.GetAfter() })
	slices.Sort(names)
	reply := &storagev1.ListKeysResponse{}
	for _, name := range names[:min(len(names), limit)] {
		if object := found[name]; object != nil {
			reply.Objects = append(reply.Objects, object)
		} else {
			reply.CommonPrefixes = append(reply.CommonPrefixes, name)
		}
		if page.IsTruncated || len(names) > limit {
			reply.Next = name
		}
	}
	return reply, nil
}
