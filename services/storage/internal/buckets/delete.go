package buckets

import (
	"context"

	"tarn/internal/events"
	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	eventsv1 "tarn/proto/tarn/events/v1"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/keyspace"
	"tarn/services/storage/internal/ledger"
)

// DeleteObjects implements ObjectService. It syncs each folder once.
func (s *Server) DeleteObjects(ctx context.Context, request *storagev1.DeleteObjectsRequest) (*storagev1.DeleteObjectsResponse, error) {
	leave, err := s.gate.Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if len(request.GetObjects()) > pageSize {
		return nil, fault.New(fault.Invalid, objects.InvalidRequest, "One request may delete at most %d objects.", pageSize)
	}
	if err := s.checkBucket(request.GetBucket()); err != nil {
		return nil, err
	}
	reply := &storagev1.DeleteObjectsResponse{}
	batch := deletions{folders: map[keyspace.Name]bool{}}
	for _, each := range request.GetObjects() {
		name, err := s.parseTarget(&storagev1.ObjectName{Bucket: request.GetBucket(), Key: each.GetKey()})
		if err == nil {
			err = explain(s.remove(name, each.GetIfMatch(), &batch), name)
		}
		if failure := fault.From(err); failure != nil {
			reply.Failures = append(reply.Failures, &storagev1.FailedDeletion{
				Key: each.GetKey(), Kind: uint32(failure.Kind), Reason: failure.Reason, Message: failure.Message,
			})
		}
	}
	return reply, s.settle(ctx, batch)
}

func (s *Server) checkBucket(bucket string) error {
	if err := objects.CheckBucket(bucket); err != nil {
		return err
	}
	_, err := s.space.Find(keyspace.Name{Bucket: bucket})
	return err
}

// deletions is what has been removed, but not yet durably.
type deletions struct {
	versions []ledger.Version
	// folders has those that have lost a key.
	folders map[keyspace.Name]bool
}

func (s *Server) remove(name keyspace.Name, ifMatch string, batch *deletions) error {
	lock := s.lockOf(name)
	lock.Lock()
	defer lock.Unlock()
	if err := s.checkWrite(name, &storagev1.Conditions{IfMatch: ifMatch}); err != nil {
		return err
	}
	if name.IsMarker() {
		return s.removeMarker(name, batch)
	}
	entry, err := s.space.Find(name)
	if err == nil && !entry.IsDir() {
		err = s.files.Remove(name.Path())
	}
	if lake.IsMissing(err) || err == nil && entry.IsDir() {
		return nil
	} else if err != nil {
		return err
	}
	batch.add(ledger.VersionOf(name.Bucket, name.Key, entry), name.Folder())
	return s.space.RemoveChecksumFile(name)
}

func (s *Server) removeMarker(name keyspace.Name, batch *deletions) error {
	marker, err := s.openLocked(name)
	if isNoSuchKey(err) {
		return nil
	} else if err != nil {
		return err
	}
	if err := s.records.Remove(marker.version); err != nil {
		return err
	}
	batch.add(marker.version, name)
	return nil
}

func (d *deletions) add(version ledger.Version, folder keyspace.Name) {
	d.versions, d.folders[folder] = append(d.versions, version), true
}

func (s *Server) settle(ctx context.Context, batch deletions) error {
	for folder := range batch.folders {
		// Pruning needs no sync of its own: an empty folder that comes back is no key.
		if err := s.space.Sync(folder); err != nil {
			return explain(err, folder)
		}
		if err := s.space.Prune(folder); err != nil {
			s.log.WarnContext(ctx, "could not remove an empty folder", "folder", folder.String(), "error", err)
		}
	}
	for _, version := range batch.versions {
		if !(keyspace.Name{Key: version.Key}).IsMarker() {
			s.records.Forget(version)
		}
		s.events.Publish(ctx, events.ObjectChanged, &eventsv1.ObjectChanged{Bucket: version.Bucket, Key: version.Key, Removed: true})
	}
	return nil
}
