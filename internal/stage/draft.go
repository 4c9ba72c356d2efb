package stage

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

// draftPrefix starts the names of files that are still being written, which no listing shows.
const draftPrefix = ".tarn-draft-"

const placeAttempts = 10

// Draft is a file that nobody sees yet. Always Discard it in the end, which leaves what Publish made.
type Draft struct {
	// Size counts the bytes written.
	Size   int64
	folder Folder
	name   lake.Path
	file   lake.Writer // nil once sealed
}

// NewDraft starts an empty file.
func (f Folder) NewDraft() (*Draft, error) {
	if err := f.CheckWritable(); err != nil {
		return nil, err
	}
	name := f.root.Join(draftPrefix + rand.Text())
	if f.bucket { // S3's clients would list it.
		name = lake.Private.Join(name.Base())
	}
	file, err := f.disk.Create(name)
	if errors.Is(err, fs.ErrNotExist) {
		if err = f.Make(); err == nil {
			file, err = f.disk.Create(name)
		}
	}
	if err != nil {
		return nil, err
	}
	return &Draft{folder: f, name: name, file: file}, nil
}

// Write implements io.Writer.
func (d *Draft) Write(data []byte) (int, error) {
	count, err := d.file.Write(data)
	d.Size += int64(count)
	return count, err
}

// Seal ends the writing and syncs the bytes.
func (d *Draft) Seal() error {
	file := d.file
	if d.file = nil; file == nil {
		return nil
	}
	return errors.Join(file.Sync(), file.Close())
}

// Publish gives the draft its name. Without overwrite, a name that is taken is an AlreadyExists fault.
func (d *Draft) Publish(name string, overwrite bool) error {
	target, err := d.folder.pathOf(name)
	if err != nil {
		return err
	}
	if err := d.Seal(); err != nil {
		return err
	}
	// An S3 client that deletes a folder's last object removes the folder too, perhaps just after it was made here.
	for range placeAttempts {
		if err = d.place(name, target, overwrite); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err != nil {
		return err
	}
	if err := d.folder.disk.Sync(target.Dir()); !lake.IsMissing(err) {
		return err
	}
	return nil // The file has been taken and deleted already.
}

func (d *Draft) place(name string, target lake.Path, overwrite bool) error {
	disk := d.folder.disk
	clash := fault.Invalidf("Cannot write %q: in Tarn's stages a file and a folder cannot have the same name.", name)
	if _, err := disk.Stat(d.name); lake.IsMissing(err) {
		return fault.New(fault.NotFound, "", "The stage no longer exists.")
	}
	if err := lake.MkdirAll(disk, target.Dir()); errors.Is(err, fs.ErrExist) || errors.Is(err, syscall.ENOTDIR) {
		return clash
	} else if err != nil {
		return err
	}
	info, err := disk.Stat(target)
	switch taken := err == nil; {
	case taken && info.IsDir(), strings.HasSuffix(name, "/"):
		return clash
	case taken && !overwrite:
		return fault.New(fault.AlreadyExists, "", "The stage has a file %s already.", name)
	}
	return disk.Rename(d.name, target)
}

// Discard removes the draft, unless it was published.
func (d *Draft) Discard() {
	if d.file != nil {
		_ = d.file.Close()
		d.file = nil
	}
	_ = d.folder.disk.Remove(d.name)
}
