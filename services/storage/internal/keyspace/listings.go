package keyspace

import (
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"tarn/internal/lake"
)

const (
	// A folder with fewer entries is read as quickly as a page of it is sent.
	fewestKept  = 500
	foldersKept = 16
)

// Settled reports whether any later change to a file or folder would give it another time.
// A file system's clock moves in steps: of some milliseconds, or of up to two seconds.
func Settled(modified time.Time) bool {
	if modified.Nanosecond() == 0 {
		return time.Since(modified) > 2*time.Second
	}
	return time.Since(modified) > 25*time.Millisecond
}

// listings keeps the entries of large folders, so that each page need not read and sort them all.
type listings struct {
	mu   sync.Mutex
	kept map[lake.Path]listing
}

type listing struct {
	// modified is the folder's time. It is zero if a later change could leave that as it is.
	modified time.Time
	read     time.Time
	entries  []string
}

// entryName ends a folder's name with a slash, so that entries sort as their keys do.
func entryName(name string, isFolder bool) string {
	if isFolder {
		return name + "/"
	}
	return name
}

// of gives the files and folders in a folder, as entryName spells them and in order. The caller must not change them.
func (l *listings) of(files lake.FS, folder lake.Path) ([]string, error) {
	info, err := lake.Lstat(files, folder)
	if err != nil || !info.IsDir() {
		return nil, unlessMissing(err)
	}
	if kept := l.get(folder); kept.modified.Equal(info.ModTime()) {
		return kept.entries, nil
	}
	next := listing{read: time.Now()}
	if Settled(info.ModTime()) {
		next.modified = info.ModTime()
	}
	found, err := lake.Entries(files, folder)
	if err != nil {
		return nil, unlessMissing(err)
	}
	entries := make([]string, 0, len(found))
	for _, entry := range found {
		if (entry.IsDir() || entry.Type().IsRegular()) && utf8.ValidString(entry.Name()) {
			entries = append(entries, entryName(entry.Name(), entry.IsDir()))
		}
	}
	slices.Sort(entries)
	if len(entries) >= fewestKept {
		next.entries = entries
		l.keep(folder, next)
	}
	return entries, nil
}

func (l *listings) get(folder lake.Path) listing {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.kept[folder]
}

func (l *listings) keep(folder lake.Path, entries listing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.kept[folder]; l.kept == nil || !known && len(l.kept) >= foldersKept {
		l.kept = map[lake.Path]listing{}
	}
	l.kept[folder] = entries
}

func (l *listings) clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kept = nil
}

func unlessMissing(err error) error {
	if lake.IsMissing(err) {
		return nil
	}
	return err
}
