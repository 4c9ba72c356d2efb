package buckets

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"tarn/internal/fault"
	"tarn/internal/lake"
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
	for _, entry := range entries {
		if entry.IsPrefix {
			reply.CommonPrefixes = append(reply.CommonPrefixes, entry.Key)
		}
	}
	reply.Objects, err = s.summarize(ctx, bucket, entries)
	return reply, err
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

// summarize describes the keys among a page's entries. It works out the ETags that are not known on all cores.
func (s *Server) summarize(ctx context.Context, bucket string, entries []keyspace.Entry) ([]*storagev1.ObjectInfo, error) {
	etags, err := s.etagsOf(bucket, entries)
	if err != nil {
		return nil, err
	}
	infos := make([]*storagev1.ObjectInfo, len(entries))
	var unknown []int
	for i, entry := range entries {
		if entry.File != nil {
			if etag, ok := etags[ledger.VersionOf(bucket, entry.Key, entry.File)]; ok {
				infos[i] = summary(entry, etag)
			}
		}
		if infos[i] == nil && !entry.IsPrefix {
			unknown = append(unknown, i)
		}
	}
	workers, ctx := errgroup.WithContext(ctx)
	for share := range slices.Chunk(unknown, 1+len(unknown)/runtime.GOMAXPROCS(0)) {
		workers.Go(func() (err error) {
			for _, i := range share {
				if infos[i], err = s.summarizeUnknown(bucket, entries[i]); err != nil || ctx.Err() != nil {
					return cmp.Or(err, ctx.Err())
				}
			}
			return nil
		})
	}
	err = workers.Wait()
	return slices.DeleteFunc(infos, func(info *storagev1.ObjectInfo) bool { return info == nil }), err
}

func summary(entry keyspace.Entry, etag string) *storagev1.ObjectInfo {
	return &storagev1.ObjectInfo{Key: entry.Key, Size: entry.File.Size(), ModifiedMs: entry.File.ModTime().UnixMilli(), Etag: etag}
}

// summarizeUnknown gives nil for a key that has gone since it was listed.
func (s *Server) summarizeUnknown(bucket string, entry keyspace.Entry) (*storagev1.ObjectInfo, error) {
	name := keyspace.Name{Bucket: bucket, Key: entry.Key}
	if entry.File != nil {
		if etag, ok := s.etagOfUnchanged(name, ledger.VersionOf(bucket, entry.Key, entry.File)); ok {
			return summary(entry, etag), nil
		}
	}
	found, err := s.open(name)
	if isNoSuchKey(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer found.close()
	return &storagev1.ObjectInfo{Key: entry.Key, Size: found.info.GetSize(), ModifiedMs: found.info.GetModifiedMs(), Etag: found.info.GetEtag()}, nil
}

// etagOfUnchanged needs no lock: a version that was there before and after its record was sought has none.
func (s *Server) etagOfUnchanged(name keyspace.Name, listed ledger.Version) (etag string, ok bool) {
	file, err := lake.OpenPlain(s.files, name.Path())
	if errors.Is(err, fs.ErrPermission) {
		return etagOfVersion(listed), true // One unreadable file must not fail the listing.
	} else if err != nil {
		return "", false
	}
	defer func() { _ = file.Close() }()
	if stat, err := file.Stat(); err != nil || ledger.VersionOf(name.Bucket, name.Key, stat) != listed {
		return "", false
	}
	etag, err = s.workOutETag(file, listed)
	return etag, err == nil
}
