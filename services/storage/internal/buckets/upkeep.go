package buckets

import (
	"context"
	"time"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/services/storage/internal/keyspace"
	"tarn/services/storage/internal/ledger"
	"tarn/services/storage/internal/multipart"
)

const (
	flushEvery = time.Second
	sweepEvery = time.Hour
	// abandonedAfter is how long an upload in parts may lie idle.
	abandonedAfter = 24 * time.Hour
)

func (s *Server) keepUp(ctx context.Context) {
	flush, sweep := time.NewTicker(flushEvery), time.NewTicker(sweepEvery)
	defer flush.Stop()
	defer sweep.Stop()
	for err := s.sweepUploads(time.Now()); ctx.Err() == nil; {
		if err != nil {
			s.log.Warn("could not tidy the buckets", "error", err)
		}
		select {
		case <-flush.C:
			err = s.flushRecords(ctx)
		case now := <-sweep.C:
			if err = s.sweepUploads(now); err == nil {
				err = s.sweepRecords(ctx, now)
			}
		case <-ctx.Done():
		}
	}
}

func (s *Server) flushRecords(ctx context.Context) error {
	if !s.records.HasPostponed() {
		return nil
	}
	leave, err := s.gate.EnterForBookkeeping(ctx)
	if err != nil {
		return err
	}
	defer leave()
	return s.records.Flush()
}

func (s *Server) sweepUploads(now time.Time) error {
	if s.gate.ReadOnly() {
		return nil
	}
	return s.uploads.AbortEach(func(upload *multipart.Upload) bool { return upload.IdleSince(now.Add(-abandonedAfter)) })
}

// sweepRecords forgets the records of files that other programs have changed or deleted.
func (s *Server) sweepRecords(ctx context.Context, now time.Time) (err error) {
	for last := (&ledger.Version{}); last != nil && err == nil && !s.gate.ReadOnly(); {
		last, err = s.sweepPage(ctx, *last, now)
	}
	return err
}

// sweepPage gives the last version that it looked at, or nil at the end.
func (s *Server) sweepPage(ctx context.Context, after ledger.Version, now time.Time) (*ledger.Version, error) {
	leave, err := s.gate.Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	versions, err := s.records.After(after, pageSize)
	if len(versions) == 0 || err != nil {
		return nil, err
	}
	for _, version := range versions {
		// A recent record may be that of a file which is about to appear.
		if now.Sub(time.Unix(0, version.ModifiedNs)) > sweepEvery && s.isStale(version) {
			s.records.Forget(version)
		}
	}
	return &versions[len(versions)-1], s.records.Flush()
}

func (s *Server) isStale(version ledger.Version) bool {
	name := keyspace.Name{Bucket: version.Bucket, Key: version.Key}
	if name.IsMarker() {
		return false // The next marker of its name would have the same version.
	}
	file, err := s.space.Find(name)
	if err != nil {
		return lake.IsMissing(err) || fault.Is(err, fault.NotFound)
	}
	return ledger.VersionOf(name.Bucket, name.Key, file) != version
}
