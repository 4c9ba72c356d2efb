// Package store changes the files of the lake safely.
//
// A new file is written under a temporary name, synced, and then given its real
// name in one step, so a reader, or the lake after a power cut, has the old file
// or the whole new one. A change is durable when its method returns. A deleted
// tree is renamed into the trash, which is emptied in the background.
//
// A Store is safe for concurrent use. One process at a time may open a lake's.
package store

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"sync"
	"syscall"

	"tarn/internal/lake"
)

// Home is the folder for the storage service's own files.
const Home = lake.Private + "/storage"

const (
	tempFolder  = Home + "/temp"
	trashFolder = Home + "/trash"
)

// Store is an open lake.
type Store struct {
	FS      lake.FS
	sweeper *sweeper
	// moving is locked for a move, which takes two steps, and read-locked by
	// whatever else could take a name from its file between them.
	moving sync.RWMutex
	// pruning is locked to remove folders for being empty, and read-locked by whoever is about to fill one.
	pruning sync.RWMutex
}

// Open prepares the lake, and starts to delete the temporary files and the trash of earlier runs.
func Open(files lake.FS, log *slog.Logger) (*Store, error) {
	for _, folder := range []lake.Path{tempFolder, trashFolder} {
		if err := lake.MkdirAll(files, folder); err != nil {
			return nil, err
		}
	}
	leftovers, err := files.ReadDir(tempFolder)
	if err != nil {
		return nil, err
	}
	s := &Store{FS: files, sweeper: startSweeper(files, log)}
	for _, leftover := range leftovers {
		s.Abandon(tempFolder.Join(leftover.Name()))
	}
	return s, nil
}

// Close stops the work in the background.
func (s *Store) Close() { s.sweeper.stop() }

// TempName gives an unused name, which the next Open sweeps away.
func (s *Store) TempName() lake.Path { return tempFolder.Join(rand.Text()) }

// MakeFolder makes a folder and its parents. It gives ErrNotFolder if a file is in the way.
func (s *Store) MakeFolder(name lake.Path) error {
	err := lake.MkdirAll(s.FS, name)
	if errors.Is(err, fs.ErrExist) || errors.Is(err, syscall.ENOTDIR) {
		return ErrNotFolder
	}
	return err
}

// KeepFolders holds off PruneFolders until release is called, for a caller that makes a folder and then puts something in it.
func (s *Store) KeepFolders() (release func()) {
	s.pruning.RLock()
	return s.pruning.RUnlock
}

// PruneFolders lets the caller remove empty folders, until release is called.
func (s *Store) PruneFolders() (release func()) {
	s.pruning.Lock()
	return s.pruning.Unlock
}

// Remove deletes a file or an empty folder.
func (s *Store) Remove(name lake.Path) error {
	s.moving.RLock()
	defer s.moving.RUnlock()
	return s.remove(name)
}

func (s *Store) remove(name lake.Path) error {
	if err := s.FS.Remove(name); err != nil {
		return err
	}
	if err := s.removeOrphanedChecksum(name); err != nil {
		return err
	}
	return s.syncIfPresent(name.Dir())
}

// RemoveTree deletes a folder with all that it holds, in one step.
func (s *Store) RemoveTree(name lake.Path) error {
	s.moving.RLock()
	defer s.moving.RUnlock()
	if err := s.Trash(name); err != nil {
		return err
	}
	return s.syncIfPresent(name.Dir())
}

// Trash takes a file or a tree out of its folder, which the caller must sync.
func (s *Store) Trash(name lake.Path) error {
	if err := s.FS.Rename(name, trashFolder.Join(rand.Text())); err != nil {
		return err
	}
	s.sweeper.wake()
	return nil
}

// Abandon trashes something temporary, if it is there. After a failure the next Open tries again.
func (s *Store) Abandon(name lake.Path) { _ = s.Trash(name) }

// Move renames a file or a folder, making the new parents. It never overwrites.
func (s *Store) Move(from, to lake.Path) error {
	defer s.KeepFolders()()
	s.moving.Lock()
	defer s.moving.Unlock()
	source, err := s.FS.Stat(from)
	if err != nil {
		return err
	}
	if _, err := s.FS.Stat(to); err == nil {
		return fs.ErrExist
	}
	if err := s.MakeFolder(to.Dir()); err != nil {
		return err
	}
	if source.IsDir() {
		if err := s.FS.Rename(from, to); err != nil {
			return err
		}
		return errors.Join(s.FS.Sync(to.Dir()), s.syncIfPresent(from.Dir()))
	}
	// A link fails if the name was taken meanwhile, where a rename would replace the file.
	if err := s.FS.Link(from, to); err != nil {
		return err
	}
	if err := s.FS.Sync(to.Dir()); err != nil {
		return err
	}
	return s.remove(from)
}

// syncIfPresent syncs a folder that someone else may have deleted meanwhile.
func (s *Store) syncIfPresent(folder lake.Path) error {
	if err := s.FS.Sync(folder); !lake.IsMissing(err) {
		return err
	}
	return nil
}

// checksumOf names the file in which Hadoop keeps a file's checksums. Spark
// refuses to read a file beside stale ones.
func checksumOf(name lake.Path) lake.Path { return name.Dir().Join("." + name.Base() + ".crc") }

func (s *Store) removeChecksum(name lake.Path) error {
	if info, err := s.FS.Stat(checksumOf(name)); err != nil || info.IsDir() {
		return nil
	}
	if err := s.FS.Remove(checksumOf(name)); !lake.IsMissing(err) {
		return err
	}
	return nil
}

// removeOrphanedChecksum keeps a deleted file's checksums from meeting the next
// file of its name. It spares a file that only has such a name.
func (s *Store) removeOrphanedChecksum(name lake.Path) error {
	const magic = "crc\x00"
	if head, err := s.Head(checksumOf(name), len(magic)); err != nil || string(head) != magic {
		return nil
	}
	return s.removeChecksum(name)
}

// Head reads the start of a file.
func (s *Store) Head(name lake.Path, limit int) ([]byte, error) {
	file, err := s.OpenFile(name)
	if err != nil {
		return nil, err
	}
	head, err := io.ReadAll(io.LimitReader(file, int64(limit)))
	return head, errors.Join(err, file.Close())
}

// OpenFile opens an ordinary file. It refuses a pipe or a device, which could block for good.
func (s *Store) OpenFile(name lake.Path) (lake.Reader, error) {
	info, err := s.FS.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, ErrIsFolder
	case !info.Mode().IsRegular():
		return nil, errSpecialFile
	}
	return s.FS.Open(name)
}

// Describe gives the facts of a folder's entry, following a symbolic link. It
// gives nil for an entry that is gone, and for a link that cannot be followed.
func (s *Store) Describe(folder lake.Path, entry fs.DirEntry) (fs.FileInfo, error) {
	info, err := s.FS.Stat(folder.Join(entry.Name()))
	if err != nil && (lake.IsMissing(err) || entry.Type() == fs.ModeSymlink) {
		return nil, nil
	}
	return info, err
}
