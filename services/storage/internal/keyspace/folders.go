package keyspace

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"tarn/internal/lake"
)

const durableKept = 10_000

// Fill runs place while a folder exists, durably, and cannot vanish. It makes the folder, but never its bucket.
func (s *Space) Fill(folder Name, place func() error) error {
	defer s.store.KeepFolders()()
	if err := s.make(folder); err != nil {
		return err
	}
	return place()
}

func (s *Space) make(folder Name) error {
	path := folder.Path()
	info, err := s.Find(folder)
	switch {
	case err == nil && !info.IsDir():
		return &Obstacle{"the object s3://" + string(path) + " stands where it needs a folder"}
	case err == nil && s.isDurable(path):
		return nil
	case isObstacle(err) || unlessMissing(err) != nil:
		return err
	}
	// A folder that exists may be one that another writer has yet to sync.
	if folder.Key != "" {
		if err := s.make(folder.Folder()); err != nil {
			return err
		}
	}
	if err != nil {
		if err := s.makeMissing(folder); errors.Is(err, fs.ErrExist) {
			return s.make(folder)
		} else if err != nil {
			return err
		}
	}
	if err := lake.Flush(s.files, path.Dir()); err != nil {
		return err
	}
	s.setDurable(path, true)
	return nil
}

// makeMissing first drops any marker that is left from a folder which another program removed.
func (s *Space) makeMissing(folder Name) error {
	s.making.Lock()
	defer s.making.Unlock()
	if _, err := lake.Lstat(s.files, folder.Path()); err == nil {
		return fs.ErrExist
	}
	s.setDurable(folder.Path(), false)
	marked, err := s.hasMarker(folder)
	if marked {
		err = s.records.Remove(Marker(folder))
	}
	if err != nil {
		return err
	}
	return s.files.Mkdir(folder.Path())
}

func isObstacle(err error) bool {
	_, ok := errors.AsType[*Obstacle](err)
	return ok
}

func (s *Space) isDurable(folder lake.Path) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.durable[folder]
}

func (s *Space) setDurable(folder lake.Path, durable bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.durable) >= durableKept {
		clear(s.durable)
	}
	s.durable[folder] = durable
}

func (s *Space) forgetDurable() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.durable)
}

// Sync makes the names in a folder durable or, if it has vanished, its absence.
func (s *Space) Sync(folder Name) error {
	path := folder.Path()
	for {
		if err := s.files.Sync(path); !lake.IsMissing(err) || path == lake.Root {
			return err
		}
		path = path.Dir()
	}
}

// Prune removes a folder that is empty and has no marker, and then its parents likewise.
// It spares the reserved bucket and Delta tables, whose writers make a folder some time before its file.
func (s *Space) Prune(folder Name) error {
	if folder.Key == "" || folder.IsSystem() || s.inTable(folder) {
		return nil
	}
	defer s.store.PruneFolders()()
	for ; folder.Key != ""; folder = folder.Folder() {
		if info, err := s.Find(folder); err != nil || !info.IsDir() {
			return unlessMissing(err)
		}
		if marked, err := s.hasMarker(folder); marked || err != nil {
			return err
		}
		s.setDurable(folder.Path(), false)
		if err := s.files.Remove(folder.Path()); errors.Is(err, syscall.ENOTEMPTY) {
			return nil
		} else if unlessMissing(err) != nil {
			return err
		}
	}
	return nil
}

// inTable reports whether a folder lies inside a table, and is not its log.
func (s *Space) inTable(folder Name) bool {
	if strings.Contains("/"+folder.Key, "/_delta_log/") {
		return false
	}
	for folder.Key != "" {
		folder = folder.Folder()
		if _, err := lake.Lstat(s.files, folder.Child("_delta_log").Path()); err == nil {
			return true
		}
	}
	return false
}

// Clear removes a folder unless it holds a key, and reports whether it is gone. The caller must sync its parent.
func (s *Space) Clear(ctx context.Context, folder Name) (bool, error) {
	defer s.store.PruneFolders()()
	if info, err := s.Find(folder); err != nil || !info.IsDir() {
		return true, unlessMissing(err)
	}
	if held, err := s.HoldsKey(ctx, folder); held || err != nil || folder.IsSystem() {
		return false, err
	}
	s.forgetDurable()
	err := s.removeKeyless(folder)
	if errors.Is(err, syscall.ENOTEMPTY) {
		return false, nil
	}
	return err == nil, err
}

// removeKeyless goes name by name, so that a file which another program adds meanwhile stays.
func (s *Space) removeKeyless(folder Name) error {
	entries, err := s.listings.of(s.files, folder.Path())
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := folder.Child(entry); name.IsMarker() {
			err = s.removeKeyless(name)
		} else if name.isWorkFile() {
			err = s.files.Remove(name.Path())
		}
		if unlessMissing(err) != nil {
			return err
		}
	}
	return s.files.Remove(folder.Path())
}
