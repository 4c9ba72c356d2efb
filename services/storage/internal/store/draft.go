package store

import (
	"errors"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"syscall"

	"tarn/internal/lake"
)

var deltaCommit = regexp.MustCompile(`/_delta_log/[0-9]{20}\.json$`)

// IsDeltaCommit reports whether a file is a commit of a Delta log, which is never overwritten.
func IsDeltaCommit(name lake.Path) bool {
	return strings.Contains(string(name), "/_delta_log/") && deltaCommit.MatchString(string(name))
}

// Draft is a file that no client sees yet. It is not safe for concurrent use.
// Always Discard it in the end, which does not affect what Publish made.
type Draft struct {
	store  *Store
	name   lake.Path
	file   lake.Writer // nil once sealed
	size   int64
	failed error
}

// NewDraft starts an empty draft.
func (s *Store) NewDraft() (*Draft, error) {
	name := s.TempName()
	file, err := s.FS.Create(name)
	if err != nil {
		return nil, err
	}
	return &Draft{store: s, name: name, file: file}, nil
}

// Stage makes a sealed draft of all of content.
func (s *Store) Stage(content io.Reader) (*Draft, error) {
	draft, err := s.NewDraft()
	if err != nil {
		return nil, err
	}
	if _, err = io.Copy(draft, content); err == nil {
		err = draft.Seal()
	}
	if err != nil {
		draft.Discard()
		return nil, err
	}
	return draft, nil
}

// Name is where the draft's bytes can be read.
func (d *Draft) Name() lake.Path { return d.name }

// Size is the number of bytes written.
func (d *Draft) Size() int64 { return d.size }

// Write appends to the draft. After one failure it can never be published,
// since a part of the data may have been written.
func (d *Draft) Write(data []byte) (int, error) {
	if d.failed != nil {
		return 0, d.failed
	}
	if d.file == nil {
		return 0, fs.ErrClosed
	}
	count, err := d.file.Write(data)
	d.size += int64(count)
	d.failed = err
	return count, err
}

// Seal ends the writing and syncs the bytes. This is the slow part of Publish,
// for a caller to do before it takes a lock.
func (d *Draft) Seal() error {
	if d.file != nil {
		d.failed = errors.Join(d.failed, d.file.Sync(), d.file.Close())
		d.file = nil
	}
	return d.failed
}

// Publish gives the draft its real name, making the parents. It fails as CheckTarget does.
func (d *Draft) Publish(target lake.Path, overwrite bool) error {
	s := d.store
	if err := d.Seal(); err != nil {
		return err
	}
	defer s.KeepFolders()()
	if err := s.MakeFolder(target.Dir()); err != nil {
		return err
	}
	err := s.FS.Link(d.name, target)
	if errors.Is(err, fs.ErrExist) {
		err = d.replace(target, overwrite)
	}
	if err != nil {
		return err
	}
	return s.FS.Sync(target.Dir())
}

func (d *Draft) replace(target lake.Path, overwrite bool) error {
	if err := d.store.CheckTarget(target, overwrite); err != nil {
		return err
	}
	// The name was taken a moment ago, even if the check found it free.
	if !overwrite || IsDeltaCommit(target) {
		return fs.ErrExist
	}
	d.store.moving.RLock()
	defer d.store.moving.RUnlock()
	if err := d.store.removeChecksum(target); err != nil {
		return err
	}
	return d.store.FS.Rename(d.name, target)
}

// Discard removes the temporary name. If that fails, the next Open sweeps it.
func (d *Draft) Discard() {
	if d.file != nil {
		_ = d.file.Close()
		d.file = nil
		d.failed = fs.ErrClosed
	}
	_ = d.store.FS.Remove(d.name)
}

// CheckTarget says whether a file could be published under a name just now. If
// not, it gives ErrIsFolder, ErrNotFolder or an error that matches fs.ErrExist.
// A commit file of a Delta log is never overwritten: that would lose a commit.
func (s *Store) CheckTarget(target lake.Path, overwrite bool) error {
	info, err := s.FS.Stat(target)
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return ErrNotFolder
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return ErrIsFolder
	case !overwrite:
		return fs.ErrExist
	case IsDeltaCommit(target):
		return errCommitExists
	}
	return nil
}
