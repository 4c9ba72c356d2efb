package buckets

import (
	"context"
	"errors"
	"io/fs"

	"golang.org/x/sync/errgroup"

	"tarn/internal/events"
	"tarn/internal/lake"
	eventsv1 "tarn/proto/tarn/events/v1"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/keyspace"
	"tarn/services/storage/internal/ledger"
	"tarn/services/storage/internal/store"
)

// arrival is a whole body under a temporary name, about to become an object.
type arrival struct {
	name       keyspace.Name
	temp       lake.Path
	info       *storagev1.ObjectInfo
	conditions *storagev1.Conditions
}

// replaces reports whether the file is renamed over any that has its name. One that must be
// the first is linked, since SQL and Spark write without this service's locks.
func (a arrival) replaces() bool {
	return !a.name.IsMarker() && !store.IsDeltaCommit(a.name.Path()) && a.conditions.GetIfNoneMatch() == ""
}

// publish makes an arrival the object, and fills in its key and its time. The caller is inside the gate.
func (s *Server) publish(ctx context.Context, next arrival) error {
	publish := s.publishFile
	if next.name.IsMarker() {
		publish = s.publishMarker
	}
	if err := publish(ctx, next); err != nil {
		return explain(err, next.name)
	}
	next.info.Key = next.name.Key
	s.events.Publish(ctx, events.ObjectChanged, &eventsv1.ObjectChanged{
		Bucket: next.name.Bucket, Key: next.name.Key, Size: next.info.GetSize(), Etag: next.info.GetEtag(),
	})
	return nil
}

func (s *Server) publishMarker(_ context.Context, next arrival) error {
	if next.info.GetSize() > 0 {
		return keyspace.Unfit(next.name.Key, "a key that ends in a slash is a folder, and can have no content")
	}
	lock := s.lockOf(next.name)
	lock.Lock()
	defer lock.Unlock()
	if _, err := s.checkTarget(next.name, next.conditions); err != nil {
		return err
	}
	next.info.ModifiedMs = s.clock.next().UnixMilli()
	return s.space.Fill(next.name, func() error { return s.records.Store(keyspace.Marker(next.name), next.info) })
}

func (s *Server) publishFile(ctx context.Context, next arrival) error {
	version, err := s.stamp(next)
	if err != nil {
		return err
	}
	var syncs errgroup.Group
	syncs.Go(func() error { return s.files.Sync(next.temp) })
	err = errors.Join(s.records.Store(version, next.info), syncs.Wait())
	var old fs.FileInfo
	if err == nil {
		old, err = s.place(ctx, next)
	}
	if err != nil {
		s.records.Forget(version)
		return err
	}
	if err := s.space.Sync(next.name.Folder()); err != nil {
		return err
	}
	if old != nil && old.ModTime().UnixNano() != version.ModifiedNs {
		s.records.Forget(ledger.VersionOf(next.name.Bucket, next.name.Key, old))
	}
	return nil
}

// stamp gives the new file the time by which its record is found, as finely as the file system keeps it.
func (s *Server) stamp(next arrival) (ledger.Version, error) {
	if err := s.files.SetModTime(next.temp, s.clock.next()); err != nil {
		return ledger.Version{}, err
	}
	stat, err := lake.Lstat(s.files, next.temp)
	if err != nil {
		return ledger.Version{}, err
	}
	next.info.ModifiedMs = stat.ModTime().UnixMilli()
	return ledger.VersionOf(next.name.Bucket, next.name.Key, stat), nil
}

// place gives the new file its name, and describes any that it replaced.
func (s *Server) place(ctx context.Context, next arrival) (fs.FileInfo, error) {
	name := next.name
	lock := s.lockOf(name)
	lock.Lock()
	defer lock.Unlock()
	old, err := s.checkTarget(name, next.conditions)
	if err != nil {
		return nil, err
	}
	if old != nil && old.IsDir() {
		if gone, err := s.space.Clear(ctx, name.Child("/")); err != nil {
			return nil, err
		} else if !gone {
			return nil, errIsFolder(name)
		}
		old = nil
	}
	return old, s.space.Fill(name.Folder(), func() error { return s.giveName(next) })
}

func (s *Server) giveName(next arrival) (err error) {
	path := next.name.Path()
	if !next.replaces() {
		err = s.files.Link(next.temp, path)
	} else if err = s.space.RemoveChecksumFile(next.name); err == nil {
		err = s.files.Rename(next.temp, path)
	}
	if err == nil {
		return nil
	}
	switch taken, statErr := lake.Lstat(s.files, path); {
	case statErr == nil && taken.IsDir():
		return errIsFolder(next.name)
	case !errors.Is(err, fs.ErrExist):
		return err
	case store.IsDeltaCommit(path):
		return errCommitExists(next.name)
	}
	return failedCondition("If-None-Match")
}

func errIsFolder(name keyspace.Name) error {
	return keyspace.Unfit(name.Key, "other keys have a folder of that name")
}
