package buckets

import (
	"context"

	"tarn/internal/fault"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/keyspace"
	"tarn/services/storage/internal/ledger"
)

// pageSize is the most entries in one request or reply.
const pageSize = 1000

func pageLimit(asked int32) (int, error) {
	if asked < 0 {
		return 0, fault.New(fault.Invalid, objects.InvalidArgument, "The size of a page must not be negative, and %d is.", asked)
	}
	return min(int(asked), pageSize), nil
}

// ListKeys implements ObjectService.
func (s *Server) ListKeys(ctx context.Context, request *storagev1.ListKeysRequest) (*storagev1.ListKeysResponse, error) {
	bucket, reply := request.GetBucket(), &storagev1.ListKeysResponse{}
	if err := s.checkBucket(bucket); err != nil {
		return nil, err
	}
	limit, err := pageLimit(request.GetLimit())
	if limit == 0 {
		return reply, err
	}
	query := keyspace.Query{Prefix: request.GetPrefix(), Delimiter: request.GetDelimiter(), After: request.GetAfter()}
	entries, err := s.space.List(ctx, bucket, query, limit+1)
	if err != nil {
		return nil, explain(err, keyspace.Name{Bucket: bucket, Key: query.Prefix})
	}
	if len(entries) > limit {
		entries, reply.Next = entries[:limit], entries[limit-1].Key
	}
	etags, err := s.etagsOf(bucket, entries)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsPrefix {
			reply.CommonPrefixes = append(reply.CommonPrefixes, entry.Key)
		} else if info, err := s.summarize(ctx, bucket, entry, etags); err == nil {
			reply.Objects = append(reply.Objects, info)
		} else if !isNoSuchKey(err) {
			return nil, err
		}
	}
	return reply, nil
}

// etagsOf asks once for each run of keys. Between the runs lie common prefixes, with any number of records.
func (s *Server) etagsOf(bucket string, entries []keyspace.Entry) (map[ledger.Version]string, error) {
	etags := make(map[ledger.Version]string, len(entries))
	start := 0
	for i, entry := range entries {
		if entry.IsPrefix {
			start = i + 1
		} else if i+1 == len(entries) || entries[i+1].IsPrefix {
			if err := s.records.ETags(etags, bucket, entries[start].Key, entry.Key); err != nil {
				return nil, err
			}
		}
	}
	return etags, nil
}

func (s *Server) summarize(ctx context.Context, bucket string, entry keyspace.Entry, etags map[ledger.Version]string) (*storagev1.ObjectInfo, error) {
	if file := entry.File; file != nil {
		if etag, ok := etags[ledger.VersionOf(bucket, entry.Key, file)]; ok {
			return &storagev1.ObjectInfo{Key: entry.Key, Size: file.Size(), ModifiedMs: file.ModTime().UnixMilli(), Etag: etag}, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	found, err := s.open(keyspace.Name{Bucket: bucket, Key: entry.Key})
	if err != nil {
		return nil, err
	}
	defer found.close()
	return &storagev1.ObjectInfo{Key: entry.Key, Size: found.info.GetSize(), ModifiedMs: found.info.GetModifiedMs(), Etag: found.info.GetEtag()}, nil
}
