package buckets

import (
	"crypto/md5"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"time"

	"tarn/internal/lake"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/keyspace"
	"tarn/services/storage/internal/ledger"
)

// largestHashed is the largest file of another writer whose ETag is its MD5. A listing cannot wait for
// more, and AWS's tools upload a larger one in parts, so no client counts on an MD5 there.
const largestHashed = 8 << 20

// object is one version of an object, which stays readable whatever happens to its key.
type object struct {
	info    *storagev1.ObjectInfo
	version ledger.Version
	// file is nil for a folder's marker.
	file lake.Reader
}

func (o *object) close() {
	if o.file != nil {
		_ = o.file.Close()
	}
}

// open gives an object, which must be closed, or NoSuchKey.
func (s *Server) open(name keyspace.Name) (*object, error) {
	lock := s.lockOf(name)
	lock.RLock()
	defer lock.RUnlock()
	return s.openLocked(name)
}

func (s *Server) openLocked(name keyspace.Name) (*object, error) {
	entry, err := s.space.Find(name)
	var found *object
	switch {
	case err != nil:
	case entry.IsDir() != name.IsMarker():
		err = fs.ErrNotExist
	case name.IsMarker():
		found, err = s.openMarker(name)
	default:
		found, err = s.openFile(name)
	}
	if lake.IsMissing(err) {
		return nil, noSuchKey(name)
	}
	return found, explain(err, name)
}

func (s *Server) openMarker(name keyspace.Name) (*object, error) {
	version := keyspace.Marker(name)
	record, err := s.records.Find(version)
	if err != nil {
		return nil, err
	}
	if record == nil || record.Stored == nil {
		return nil, fs.ErrNotExist
	}
	record.Stored.Key = name.Key
	return &object{info: record.Stored, version: version}, nil
}

func (s *Server) openFile(name keyspace.Name) (*object, error) {
	file, err := lake.OpenPlain(s.files, name.Path())
	if err != nil {
		return nil, err
	}
	found := &object{file: file}
	if err := s.describe(found, name); err != nil {
		found.close()
		return nil, err
	}
	return found, nil
}

func (s *Server) describe(found *object, name keyspace.Name) error {
	stat, err := found.file.Stat()
	if err != nil {
		return err
	}
	found.version = ledger.VersionOf(name.Bucket, name.Key, stat)
	record, err := s.records.Find(found.version)
	if record == nil && err == nil {
		record = &ledger.Record{}
		record.ETag, err = s.workOutETag(found.file, found.version)
	}
	if err != nil {
		return err
	}
	if found.info = record.Stored; found.info == nil {
		found.info = &storagev1.ObjectInfo{Etag: record.ETag}
	}
	found.info.Key, found.info.Size, found.info.ModifiedMs = name.Key, stat.Size(), stat.ModTime().UnixMilli()
	return nil
}

// etagOfVersion has the form of a multipart upload's ETag, which no client takes for an MD5.
func etagOfVersion(version ledger.Version) string {
	return fmt.Sprintf("%x-1", md5.Sum(fmt.Append(nil, version.Size, version.ModifiedNs)))
}

// workOutETag is for a file that was not written as an object.
func (s *Server) workOutETag(file io.ReaderAt, version ledger.Version) (string, error) {
	if version.Size > largestHashed {
		return etagOfVersion(version), nil
	}
	settled := keyspace.Settled(time.Unix(0, version.ModifiedNs))
	sum := md5.New()
	buffer := make([]byte, min(version.Size+1, 64<<10))
	if _, err := io.CopyBuffer(sum, io.NewSectionReader(file, 0, version.Size), buffer); err != nil {
		return "", err
	}
	etag := hex.EncodeToString(sum.Sum(nil))
	if settled {
		s.records.Remember(version, etag)
	}
	return etag, nil
}
