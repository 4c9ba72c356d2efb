package mapped

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/docker/go-units"
	"github.com/minio/minio-go/v7"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

// All that is in this file needs the bucket's lock.

const pinsFolder lake.Path = "pins"

// copiesAt gives the copy with a name, or those in the folder of that name.
func (b *Bucket) copiesAt(top lake.Path) (map[lake.Path]version, error) {
	found := map[lake.Path]version{}
	return found, b.collect(top, found)
}

func (b *Bucket) collect(name lake.Path, found map[lake.Path]version) error {
	info, err := b.copies.Stat(name)
	switch {
	case lake.IsMissing(err):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		found[name] = version{info.Size(), info.ModTime()}
		return nil
	}
	names, err := lake.Names(b.copies, name)
	for _, inside := range names {
		err = errors.Join(err, b.collect(name.Join(inside), found))
	}
	return err
}

// discard removes a copy, and the folders that this leaves empty.
func (b *Bucket) discard(name lake.Path) error {
	err := b.copies.Remove(name)
	for folder := name.Dir(); folder != lake.Root && b.copies.Remove(folder) == nil; {
		folder = folder.Dir()
	}
	return err
}

// makeRoom discards copies, those of the oldest objects first, until the wanted ones fit. It spares those in top and those in use.
func (b *Bucket) makeRoom(top lake.Path, wanted map[lake.Path]minio.ObjectInfo) error {
	held, err := b.copiesAt(lake.Root)
	if err != nil {
		return err
	}
	spared, err := b.pinned()
	if err != nil {
		return err
	}
	spared = append(spared, top)
	var needed, spare int64
	for name, object := range wanted {
		needed += object.Size
		delete(held, name) // It is about to be replaced.
	}
	for name, copied := range held {
		if slices.ContainsFunc(spared, func(kept lake.Path) bool { return kept.Contains(name) }) {
			needed += copied.size
			delete(held, name)
		} else {
			spare += copied.size
		}
	}
	if needed > b.limit {
		return fault.New(fault.TooLarge, "", "Reading s3://%s takes %s with what else is in use, and the cache of that mapped bucket holds %s. Read a smaller folder, or raise --bucket-cache.",
			lake.Path(b.Name).Join(string(top)), units.HumanSize(float64(needed)), units.HumanSize(float64(b.limit)))
	}
	oldestFirst := slices.SortedFunc(maps.Keys(held), func(x, y lake.Path) int { return held[x].modified.Compare(held[y].modified) })
	for i := 0; needed+spare > b.limit && err == nil; i++ {
		spare -= held[oldestFirst[i]].size
		err = b.discard(oldestFirst[i])
	}
	return err
}

// pin keeps the copies at a key until ctx ends, or the process does.
func (b *Bucket) pin(ctx context.Context, key string) error {
	if ctx.Done() == nil {
		return nil
	}
	_ = b.books.Mkdir(pinsFolder) // If it is not there afterwards, Create says so.
	name := pinsFolder.Join(rand.Text())
	file, err := b.books.Create(name)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, key)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	unlock, err := b.books.TryLock(name, lake.Shared)
	if err == nil {
		context.AfterFunc(ctx, func() {
			_ = b.books.Remove(name)
			unlock()
		})
	}
	return err
}

// pinned lists what is in use, and removes the pins of processes that have died.
func (b *Bucket) pinned() (inUse []lake.Path, err error) {
	names, err := lake.Names(b.books, pinsFolder)
	if lake.IsMissing(err) {
		return nil, nil
	}
	for _, name := range names {
		pin := pinsFolder.Join(name)
		if unlock, err := b.books.TryLock(pin, lake.Exclusive); err == nil {
			_ = b.books.Remove(pin)
			unlock()
		} else if key, err := lake.ReadFile(b.books, pin); err == nil { // Otherwise it has just been let go.
			inUse = append(inUse, lake.Root.Join(string(key)))
		}
	}
	return inUse, err
}

// DiscardOthers deletes the caches of buckets that are no longer mapped.
func DiscardOthers(disk *lake.Disk, kept []*Bucket) error {
	if _, err := disk.Stat(bookkeeping); lake.IsMissing(err) {
		return nil
	}
	private, err := lake.Open(disk.OSPath(lake.Private))
	if err != nil {
		return err
	}
	for _, area := range []lake.Path{lake.Mapped, bookkeeping} {
		names, _ := lake.Names(disk, area) // There may be no such folder.
		for _, name := range names {
			if !slices.ContainsFunc(kept, func(b *Bucket) bool { return b.Name == name }) {
				err = errors.Join(err, private.RemoveAll(lake.Path(area.Base()).Join(name)))
			}
		}
	}
	return errors.Join(err, private.Close())
}
