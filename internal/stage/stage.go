// Package stage keeps the files of Snowflake's stages, for the warehouse and the storage service.
//
// A stage is a folder: one named _stage in the lake, inside the folder of what owns it, or one in
// the directory that the user chose, or a bucket. No name leads out of its stage. A file appears whole or not
// at all, and is durable once Publish returns.
package stage

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

const (
	folderName = "_stage"
	// The starts of a key, before it is encoded.
	inLake, inDir = "lake:", "dir:"
	longestName   = 255
)

// Area is where stages lie.
type Area struct {
	Lake *lake.Disk
	// Dir is the directory of --stage-dir, or nil.
	Dir *lake.Disk
}

// Folder is one stage.
type Folder struct {
	disk *lake.Disk
	root lake.Path
	// chosen is true in the user's directory.
	chosen bool
	// bucket is true for an external stage, whose root is the top of a bucket.
	bucket bool
}

// Inside gives the stage that a folder of the lake owns, and that is deleted with it.
func (a Area) Inside(owner lake.Path) Folder {
	return Folder{disk: a.Lake, root: owner.Join(folderName)}
}

// Bucket gives the bucket with that folder as a stage, in which a file's name is its key.
func (a Area) Bucket(top lake.Path) Folder { return Folder{disk: a.Lake, root: top, bucket: true} }

// CheckWritable refuses a stage in a mapped bucket.
func (f Folder) CheckWritable() error { return lake.CheckWritable(f.root) }

// Lasting is Inside, unless the user chose a directory: then it is the folder with those names there.
func (a Area) Lasting(owner lake.Path, names ...string) Folder {
	if a.Dir == nil {
		return a.Inside(owner)
	}
	root := lake.Root
	for _, name := range names {
		root = root.Join(folderOf(name))
	}
	return Folder{disk: a.Dir, root: root, chosen: true}
}

// folderOf spells an object's name as one name of a path. The % of a table's stage stays.
func folderOf(name string) string {
	bare := strings.TrimPrefix(name, "%")
	escaped := url.PathEscape(bare)
	if strings.Trim(escaped, ".") == "" {
		escaped = strings.Repeat("%2E", len(escaped))
	}
	return name[:len(name)-len(bare)] + escaped
}

// Key names the stage in a URL, and to another service.
func (f Folder) Key() string {
	start := inLake
	if f.chosen {
		start = inDir
	}
	return base64.RawURLEncoding.EncodeToString([]byte(start + string(f.root)))
}

// ByKey is the reverse of Key.
func (a Area) ByKey(key string) (Folder, error) {
	decoded, err := base64.RawURLEncoding.DecodeString(key)
	start, root, _ := strings.Cut(string(decoded), ":")
	switch valid := err == nil && fs.ValidPath(root) && root != "."; {
	case valid && start+":" == inLake && path.Base(root) == folderName:
		return Folder{disk: a.Lake, root: lake.Path(root)}, nil
	case valid && start+":" == inDir && a.Dir != nil:
		return Folder{disk: a.Dir, root: lake.Path(root), chosen: true}, nil
	case valid && start+":" == inDir:
		return Folder{}, fault.Invalidf("The stage lies in the folder of --stage-dir, which the storage service was not given.")
	}
	return Folder{}, fault.New(fault.NotFound, "", "There is no such stage.")
}

// Make creates the folder. In the lake it fails if the owner is gone.
func (f Folder) Make() error {
	if !f.chosen {
		if _, err := f.disk.Stat(f.root.Dir()); errors.Is(err, fs.ErrNotExist) {
			return fault.New(fault.NotFound, "", "The stage no longer exists.")
		}
	}
	return lake.MkdirAll(f.disk, f.root)
}

// MoveTo gives a renamed stage its files, where folders go by names.
func (f Folder) MoveTo(to Folder) error {
	if f == to {
		return nil
	}
	if err := errors.Join(f.Make(), lake.MkdirAll(f.disk, to.root.Dir())); err != nil {
		return err
	}
	_ = f.disk.Remove(to.root) // An empty folder may be left of an earlier stage.
	if err := f.disk.Rename(f.root, to.root); err != nil {
		return fault.Invalidf("The stage's files stay in %s, since %s is in use.", f.root, to.root)
	}
	return f.disk.Sync(to.root.Dir())
}

// CheckName refuses a name, or the start of one, that could not be a file's in a stage.
func CheckName(name string) error {
	if !utf8.ValidString(name) || strings.ContainsRune(name, 0) {
		return fault.Invalidf("The path %q must be UTF-8 text without a NUL character.", name)
	}
	for part := range strings.SplitSeq(name, "/") {
		switch {
		case part == "..":
			return fault.Invalidf("The path %q must not contain \"..\".", name)
		case len(part) > longestName:
			return fault.Invalidf("The name that starts with %.60q is longer than %d bytes.", part, longestName)
		case strings.HasPrefix(part, draftPrefix):
			return fault.Invalidf("Names that start with %s are reserved.", draftPrefix)
		}
	}
	return nil
}

func (f Folder) pathOf(name string) (lake.Path, error) {
	if err := CheckName(name); err != nil {
		return "", err
	}
	return f.root.Join(name), nil
}
