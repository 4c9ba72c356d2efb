package keyspace

import (
	"context"
	"errors"
	"io/fs"
	"sort"
	"strings"

	"tarn/internal/lake"
)

// Query selects keys as S3's listings do.
type Query struct {
	Prefix, Delimiter string
	// After leaves out the keys and common prefixes up to it.
	After string
}

// CommonPrefix gives the group that a key with the prefix belongs to, or "".
func (q Query) CommonPrefix(key string) string {
	at := strings.Index(key[len(q.Prefix):], q.Delimiter)
	if q.Delimiter == "" || at < 0 {
		return ""
	}
	return key[:len(q.Prefix)+at+len(q.Delimiter)]
}

// Entry is a key or a common prefix.
type Entry struct {
	Key      string
	IsPrefix bool
	// File is nil for a common prefix and for a folder's marker.
	File fs.FileInfo
}

var errEnough = errors.New("enough entries")

// List gives a bucket's first entries, in byte order. It reads only the folders that it needs.
func (s *Space) List(ctx context.Context, bucket string, query Query, limit int) ([]Entry, error) {
	if _, err := s.Find(Name{Bucket: bucket}); err != nil {
		return nil, err
	}
	start := Name{bucket, query.Prefix[:strings.LastIndex(query.Prefix, "/")+1]}
	if start.Key != "" && checkKey(start.Key) != nil {
		return nil, nil
	}
	if info, err := s.Find(start); err != nil || !info.IsDir() {
		return nil, unlessMissing(err)
	}
	w := walk{ctx: ctx, space: s, Query: query, limit: limit}
	if err := w.folder(start); !errors.Is(err, errEnough) {
		return w.found, err
	}
	return w.found, nil
}

// HoldsKey reports whether a folder has a marker, or any key below it.
func (s *Space) HoldsKey(ctx context.Context, folder Name) (bool, error) {
	w := walk{ctx: ctx, space: s, Query: Query{Prefix: folder.Key}, limit: 1}
	if err := w.entries(folder); len(w.found) > 0 || err != nil {
		if errors.Is(err, errEnough) {
			return true, nil
		}
		return false, err
	}
	return s.hasMarker(folder)
}

// walk is one listing. Its After moves on with each entry that it finds.
type walk struct {
	Query
	ctx   context.Context
	space *Space
	limit int
	found []Entry
}

func (w *walk) add(entry Entry) error {
	w.found, w.After = append(w.found, entry), entry.Key
	if len(w.found) >= w.limit {
		return errEnough
	}
	return nil
}

func (w *walk) folder(folder Name) error {
	if folder.Key > w.After && strings.HasPrefix(folder.Key, w.Prefix) {
		marked, err := w.space.hasMarker(folder)
		if marked && err == nil {
			err = w.add(Entry{Key: folder.Key})
		}
		if err != nil {
			return err
		}
	}
	return w.entries(folder)
}

func (w *walk) entries(folder Name) error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	entries, err := w.space.listings.of(w.space.files, folder.Path())
	if err != nil {
		return err
	}
	first := sort.Search(len(entries), func(i int) bool { return w.reaches(folder.Key + entries[i]) })
	for _, entry := range entries[first:] {
		name := folder.Child(entry)
		if !strings.HasPrefix(name.Key, w.Prefix) {
			break
		}
		if err := w.entry(name); err != nil {
			return err
		}
	}
	return nil
}

// reaches reports whether a key, or any in the folder of that name, lies past the start of the listing.
func (w *walk) reaches(key string) bool {
	holdsAfter := strings.HasSuffix(key, "/") && strings.HasPrefix(w.After, key)
	return key >= w.Prefix && (key > w.After || holdsAfter)
}

func (w *walk) entry(name Name) error {
	group := w.CommonPrefix(name.Key)
	switch {
	case group != "" && group <= w.After:
		return nil
	case !name.IsMarker():
		return w.file(name, group)
	case group == "":
		return w.folder(name)
	}
	if held, err := w.space.HoldsKey(w.ctx, name); !held || err != nil {
		return err
	}
	return w.add(Entry{Key: group, IsPrefix: true})
}

func (w *walk) file(name Name, group string) error {
	info, err := lake.Lstat(w.space.files, name.Path())
	if err != nil || !info.Mode().IsRegular() {
		return unlessMissing(err)
	}
	if hidden, err := w.space.isHidden(name, info); hidden || err != nil {
		return err
	}
	if group != "" {
		return w.add(Entry{Key: group, IsPrefix: true})
	}
	return w.add(Entry{Key: name.Key, File: info})
}
