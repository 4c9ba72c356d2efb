package lake

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tarn/internal/fault"
)

const (
	fileMode   = 0o644
	folderMode = 0o755
)

// Disk is the lake as a folder of the local file system. It implements FS.
type Disk struct {
	root *os.Root
	// given is the absolute form of the folder's name, and real the same with
	// symbolic links resolved. Clients may use either.
	given, real string
	// remotes are the mapped buckets, by name.
	remotes map[string]Remote
}

// Open opens the lake at dir, making the folder if need be.
func Open(dir string) (*Disk, error) {
	given, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(given, folderMode); err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(given)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(resolved)
	if err != nil {
		return nil, err
	}
	return &Disk{root: root, given: given, real: resolved}, nil
}

// Close releases the folder.
func (d *Disk) Close() error { return d.root.Close() }

// OSPath is the absolute name of p, for a library that does its own I/O.
// Such a library follows links, so Stat the path first.
func (d *Disk) OSPath(p Path) string { return filepath.Join(d.real, filepath.FromSlash(string(p))) }

// Open implements FS.
func (d *Disk) Open(name Path) (Reader, error) {
	file, err := d.root.Open(string(name))
	if err != nil {
		return nil, explain(err)
	}
	return file, nil
}

// Create implements FS.
func (d *Disk) Create(name Path) (Writer, error) {
	if err := CheckWritable(name); err != nil {
		return nil, err
	}
	file, err := d.root.OpenFile(string(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return nil, explain(err)
	}
	return file, nil
}

// Stat implements FS.
func (d *Disk) Stat(name Path) (fs.FileInfo, error) {
	info, err := d.root.Stat(string(name))
	return info, explain(err)
}

// ReadDir implements FS.
func (d *Disk) ReadDir(name Path) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(d.root.FS(), string(name))
	return entries, explain(err)
}

// names is ReadDir without the look at each file.
func (d *Disk) names(folder Path) ([]string, error) {
	opened, err := d.root.Open(string(folder))
	if err != nil {
		return nil, explain(err)
	}
	names, err := opened.Readdirnames(-1)
	slices.Sort(names)
	return names, explain(errors.Join(err, opened.Close()))
}

// Mkdir implements FS.
func (d *Disk) Mkdir(name Path) error {
	if err := CheckWritable(name); err != nil {
		return err
	}
	return explain(d.root.Mkdir(string(name), folderMode))
}

// Link implements FS.
func (d *Disk) Link(existing, name Path) error {
	if err := CheckWritable(name); err != nil {
		return err
	}
	return explain(d.root.Link(string(existing), string(name)))
}

// Rename implements FS.
func (d *Disk) Rename(from, to Path) error {
	if err := CheckWritable(from, to); err != nil {
		return err
	}
	return explain(d.root.Rename(string(from), string(to)))
}

// Remove implements FS.
func (d *Disk) Remove(name Path) error {
	if err := CheckWritable(name); err != nil {
		return err
	}
	return explain(d.root.Remove(string(name)))
}

// RemoveAll implements FS.
func (d *Disk) RemoveAll(name Path) error {
	if err := CheckWritable(name); err != nil {
		return err
	}
	return explain(d.root.RemoveAll(string(name)))
}

// SetModTime implements FS.
func (d *Disk) SetModTime(name Path, at time.Time) error {
	if err := CheckWritable(name); err != nil {
		return err
	}
	return explain(d.root.Chtimes(string(name), time.Time{}, at))
}

// Sync implements FS.
func (d *Disk) Sync(name Path) error { return d.syncWith(name, (*os.File).Sync) }

func (d *Disk) syncWith(name Path, sync func(*os.File) error) error {
	file, err := d.root.Open(string(name))
	if err != nil {
		return explain(err)
	}
	return errors.Join(sync(file), file.Close())
}

// explain turns os.Root's refusal, which has no exported value, into a fault.
func explain(err error) error {
	if err != nil && strings.HasSuffix(err.Error(), "path escapes from parent") {
		return fault.New(fault.Denied, "PERMISSION_DENIED", "The path passes a symbolic link that is absolute or leads out of the lake.")
	}
	return err
}
