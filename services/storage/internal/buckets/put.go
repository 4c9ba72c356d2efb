package buckets

import (
	"context"
	"errors"
	"io/fs"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/digest"
	"tarn/services/storage/internal/keyspace"
	"tarn/services/storage/internal/store"
)

// Put implements objects.Bodies.
func (s *Server) Put(ctx context.Context, object *storagev1.NewObject, body objects.Body) (*storagev1.ObjectInfo, error) {
	name, err := s.parseTarget(object.GetName())
	if err != nil {
		return nil, err
	}
	if err := checkAttributes(object.GetAttributes()); err != nil {
		return nil, err
	}
	if err := s.checkEarly(name, object.GetConditions()); err != nil {
		return nil, err
	}
	next := arrival{name: name, temp: s.store.TempName(), conditions: object.GetConditions()}
	file, err := s.files.Create(next.temp)
	if err != nil {
		return nil, explain(err, name)
	}
	renamed := false
	defer func() {
		if !renamed {
			_ = s.files.Remove(next.temp) // If this fails, the next start sweeps it.
		}
	}()
	sums, err := digest.Receive(file, body, object.GetExpected())
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return nil, explain(err, name)
	}
	leave, err := s.gate.Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	next.info = &storagev1.ObjectInfo{Size: sums.Size, Etag: sums.ETag, Checksum: sums.Checksum, Attributes: object.GetAttributes()}
	err = s.publish(ctx, next)
	renamed = err == nil && next.replaces()
	return next.info, err
}

// checkEarly refuses a write that is bound to fail, before its body is sent.
func (s *Server) checkEarly(name keyspace.Name, conditions *storagev1.Conditions) error {
	lock := s.lockOf(name)
	lock.RLock()
	defer lock.RUnlock()
	_, err := s.checkTarget(name, conditions)
	return explain(err, name)
}

// checkTarget says whether a key can be written now, and gives what is at its path, or nil. The caller holds the key's lock.
func (s *Server) checkTarget(name keyspace.Name, conditions *storagev1.Conditions) (fs.FileInfo, error) {
	old, err := s.space.Find(name)
	if _, blocked := errors.AsType[*keyspace.Obstacle](err); blocked || err != nil && !lake.IsMissing(err) {
		return nil, err
	}
	if err != nil {
		old = nil
	} else if !old.IsDir() && store.IsDeltaCommit(name.Path()) {
		return nil, errCommitExists(name)
	}
	return old, s.checkWrite(name, conditions)
}

func errCommitExists(name keyspace.Name) error {
	return fault.New(fault.Precondition, objects.PreconditionFailed, "The object s3://%s exists, and a commit of a Delta table is never overwritten.", name)
}
