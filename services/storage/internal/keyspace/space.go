package keyspace

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	"tarn/services/storage/internal/ledger"
	"tarn/services/storage/internal/store"
)

// Space is the keys of a lake. It is safe for concurrent use.
type Space struct {
	store   *store.Store
	files   lake.FS
	records *ledger.Ledger
	// blind is set if the file system takes names that differ in case for the same.
	blind    bool
	listings listings
	// making is locked from finding that a folder is missing until it is made.
	making sync.Mutex

	mu sync.Mutex
	// durable has folders whose names, and whose parents' names, are known to be synced.
	durable map[lake.Path]bool
}

// New makes the space of a lake.
func New(lakeStore *store.Store, records *ledger.Ledger) *Space {
	_, err := lakeStore.FS.Stat(lake.Private.Join(strings.ToUpper(store.Home.Base())))
	return &Space{store: lakeStore, files: lakeStore.FS, records: records, blind: err == nil, durable: map[lake.Path]bool{}}
}

// Forget drops what is known of the lake, whose content is about to be replaced.
func (s *Space) Forget() {
	s.listings.clear()
	s.forgetDurable()
}

// Obstacle is something that keeps a key from having a file. To a reader, the key is missing.
type Obstacle struct{ why string }

func (o *Obstacle) Error() string { return o.why }

// Is makes an obstacle match fs.ErrNotExist.
func (o *Obstacle) Is(target error) bool { return target == fs.ErrNotExist }

// Find describes the ordinary file or the folder at a name's path. It gives
// NoSuchBucket, an Obstacle, or another error that matches fs.ErrNotExist.
func (s *Space) Find(name Name) (fs.FileInfo, error) {
	path := string(name.Path())
	info, err := s.step(lake.Path(name.Bucket))
	if lake.IsMissing(err) || err == nil && !info.IsDir() {
		return nil, fault.New(fault.NotFound, objects.NoSuchBucket, "The bucket %s does not exist.", name.Bucket)
	}
	for end := len(name.Bucket); err == nil && end < len(path); {
		if !info.IsDir() {
			return nil, &Obstacle{fmt.Sprintf("the object s3://%s stands where it needs a folder", path[:end])}
		}
		next, _, _ := strings.Cut(path[end+1:], "/")
		end += 1 + len(next)
		info, err = s.step(lake.Path(path[:end]))
	}
	return info, err
}

// step looks at one name, in a folder that has been looked at.
func (s *Space) step(path lake.Path) (fs.FileInfo, error) {
	info, err := lake.Lstat(s.files, path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return nil, &Obstacle{fmt.Sprintf("%s in the lake is a symbolic link or a special file", path)}
	}
	if s.blind {
		err = s.checkSpelling(path, info)
	}
	return info, err
}

// checkSpelling refuses a name that found an entry with another spelling.
func (s *Space) checkSpelling(path lake.Path, info fs.FileInfo) error {
	name := entryName(path.Base(), info.IsDir())
	// A large folder that is being filled or emptied must not be read again for each key.
	if kept := s.listings.get(path.Dir()); kept.entries != nil {
		_, listed := slices.BinarySearch(kept.entries, name)
		if listed && info.ModTime().Before(kept.read) || s.wasMadeAs(path, info) {
			return nil
		}
	}
	entries, err := s.listings.of(s.files, path.Dir())
	if _, found := slices.BinarySearch(entries, name); err == nil && !found {
		return &Obstacle{fmt.Sprintf("this file system cannot tell %s from a name that exists, and differs only in case or accents", path)}
	}
	return err
}

// wasMadeAs reports whether this service knows an entry by this very spelling.
func (s *Space) wasMadeAs(path lake.Path, info fs.FileInfo) bool {
	if info.IsDir() {
		return s.isDurable(path)
	}
	bucket, key, _ := strings.Cut(string(path), "/")
	record, err := s.records.Find(ledger.VersionOf(bucket, key, info))
	return err == nil && record != nil
}

// Buckets gives the names of the folders that are buckets, in order.
func (s *Space) Buckets() ([]string, error) {
	entries, err := s.listings.of(s.files, lake.Root)
	var names []string
	for _, entry := range entries {
		if name, isFolder := strings.CutSuffix(entry, "/"); isFolder && objects.CheckBucket(name) == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

// Marker is the version under which a folder's marker is recorded.
func Marker(folder Name) ledger.Version {
	return ledger.Version{Bucket: folder.Bucket, Key: folder.Key}
}

func (s *Space) hasMarker(folder Name) (bool, error) {
	if folder.Key == "" {
		return false, nil
	}
	record, err := s.records.Find(Marker(folder))
	return record != nil, err
}

// isHidden reports whether a file is another program's work file, and not an object that only has such a name.
func (s *Space) isHidden(name Name, file fs.FileInfo) (bool, error) {
	if !name.isWorkFile() {
		return false, nil
	}
	record, err := s.records.Find(ledger.VersionOf(name.Bucket, name.Key, file))
	return record == nil || record.Stored == nil, err
}

// RemoveChecksumFile deletes Hadoop's checksums of a file, beside which Spark would refuse to read the next one.
func (s *Space) RemoveChecksumFile(of Name) error {
	name := of.ChecksumFile()
	info, err := lake.Lstat(s.files, name.Path())
	if err != nil || info.IsDir() {
		return nil
	}
	if hidden, err := s.isHidden(name, info); !hidden || err != nil {
		return err
	}
	if err := s.files.Remove(name.Path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
