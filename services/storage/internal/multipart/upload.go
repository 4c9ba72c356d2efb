package multipart

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"tarn/internal/lake"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/store"
)

const (
	sharedFile = "shared"
	wholeFile  = "whole"
	recordEnd  = ".part"
)

// Upload is one unfinished upload. It is safe for concurrent use.
type Upload struct {
	// Info never changes.
	Info   *storagev1.Multipart
	store  *store.Store
	folder lake.Path

	mu    sync.Mutex
	parts map[int32]part
	// slotSize is the size of the first part that could be followed by another. It is zero until then.
	slotSize int64
	// taken has the slots that are being written, or that a record may name.
	taken map[int32]bool
	// arriving counts the parts that are being received.
	arriving int
	// sealed is set once the shared file is called whole.
	sealed, ended bool
	touched       time.Time
}

// part is a part's record.
type part struct {
	Number     int32                       `json:"number"`
	Size       int64                       `json:"size"`
	ModifiedMs int64                       `json:"modified_ms"`
	ETag       string                      `json:"etag"`
	Algorithm  storagev1.ChecksumAlgorithm `json:"algorithm,omitempty"`
	Checksum   string                      `json:"checksum,omitempty"`
	// A part has either a file of its own or a slot.
	File     string `json:"file,omitempty"`
	SlotSize int64  `json:"slot_size,omitempty"`
}

func (p part) offset() int64 { return int64(p.Number-1) * p.SlotSize }

func (p part) info() *storagev1.PartInfo {
	info := &storagev1.PartInfo{Number: p.Number, Size: p.Size, ModifiedMs: p.ModifiedMs, Etag: p.ETag}
	if p.Checksum != "" {
		info.Checksum = &storagev1.Checksum{Algorithm: p.Algorithm, Value: p.Checksum}
	}
	return info
}

func newUpload(lakeStore *store.Store, id string) *Upload {
	return &Upload{store: lakeStore, folder: home.Join(id), parts: map[int32]part{}, taken: map[int32]bool{}}
}

func (u *Upload) load() error {
	manifest, err := lake.ReadFile(u.store.FS, u.folder.Join(manifestFile))
	if err != nil {
		return err
	}
	u.Info = &storagev1.Multipart{}
	if err := proto.Unmarshal(manifest, u.Info); err != nil {
		return err
	}
	u.touched = time.UnixMilli(u.Info.GetCreatedMs())
	names, err := lake.Names(u.store.FS, u.folder)
	u.sealed = slices.Contains(names, wholeFile)
	for _, name := range names {
		if err == nil && strings.HasSuffix(name, recordEnd) {
			err = u.loadPart(name)
		}
	}
	return err
}

func (u *Upload) loadPart(name string) error {
	content, err := lake.ReadFile(u.store.FS, u.folder.Join(name))
	if err != nil {
		return err
	}
	var found part
	if err := json.Unmarshal(content, &found); err != nil {
		return err
	}
	u.parts[found.Number] = found
	if found.File == "" {
		u.slotSize, u.taken[found.Number] = found.SlotSize, true
	}
	if modified := time.UnixMilli(found.ModifiedMs); modified.After(u.touched) {
		u.touched = modified
	}
	return nil
}

// fileOf needs the lock.
func (u *Upload) fileOf(p part) lake.Path {
	switch {
	case p.File != "":
		return u.folder.Join(p.File)
	case u.sealed:
		return u.folder.Join(wholeFile)
	}
	return u.folder.Join(sharedFile)
}

// Parts gives the parts by number.
func (u *Upload) Parts() (parts []*storagev1.PartInfo) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, number := range slices.Sorted(maps.Keys(u.parts)) {
		parts = append(parts, u.parts[number].info())
	}
	return parts
}

// IdleSince reports whether nothing has been done to the upload since a time.
func (u *Upload) IdleSince(since time.Time) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.arriving == 0 && u.touched.Before(since)
}
