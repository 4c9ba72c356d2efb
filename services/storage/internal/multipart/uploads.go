// Package multipart keeps the parts of unfinished uploads, durably.
//
//	.tarn/storage/uploads/ID/upload   what the upload is for
//	.tarn/storage/uploads/ID/N.part   the record of part N, which says where its bytes are
//	.tarn/storage/uploads/ID/shared   the bytes of parts, each in the slot for its number
//	.tarn/storage/uploads/ID/whole    the same, once no part may be added to it
//	.tarn/storage/uploads/ID/N-RANDOM the bytes of a part that has no slot
//
// Clients cut a file into parts of one size. So the shared file is usually the
// object already, and completing the upload copies nothing. A slot is written
// only while no record names it, so a failed part never harms an earlier one.
package multipart

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/store"
)

const (
	home         = store.Home + "/uploads"
	manifestFile = "upload"
)

// Uploads is all unfinished uploads. It is safe for concurrent use.
type Uploads struct {
	store *store.Store

	mu   sync.Mutex
	byID map[string]*Upload
}

// Open finds the uploads of earlier runs. It drops any that is damaged.
func Open(lakeStore *store.Store, log *slog.Logger) (*Uploads, error) {
	if err := lakeStore.MakeFolder(home); err != nil {
		return nil, err
	}
	ids, err := lake.Names(lakeStore.FS, home)
	if err != nil {
		return nil, err
	}
	all := &Uploads{store: lakeStore, byID: map[string]*Upload{}}
	for _, id := range ids {
		upload := newUpload(lakeStore, id)
		if err := upload.load(); err == nil {
			all.byID[id] = upload
		} else if _, unreadable := errors.AsType[*fs.PathError](err); unreadable && !lake.IsMissing(err) {
			return nil, err
		} else {
			log.Warn("dropped a damaged multipart upload", "id", id, "error", err)
			lakeStore.Abandon(upload.folder)
		}
	}
	return all, nil
}

// Create begins an upload, and fills in its id and its time.
func (all *Uploads) Create(info *storagev1.Multipart) error {
	now := time.Now()
	// Ids sort by age, which is the order of a listing.
	info.Ref.Id, info.CreatedMs = fmt.Sprintf("%016x%s", now.UnixNano(), rand.Text()), now.UnixMilli()
	upload := newUpload(all.store, info.GetRef().GetId())
	upload.Info, upload.touched = info, now
	manifest, err := proto.Marshal(info)
	if err != nil {
		return err
	}
	if err := upload.create(manifest); err != nil {
		all.store.Abandon(upload.folder)
		return err
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	all.byID[info.GetRef().GetId()] = upload
	return nil
}

func (u *Upload) create(manifest []byte) error {
	files := u.store.FS
	if err := files.Mkdir(u.folder); err != nil {
		return err
	}
	shared, err := files.Create(u.folder.Join(sharedFile))
	if err != nil {
		return err
	}
	if err := errors.Join(shared.Close(), lake.Flush(files, home)); err != nil {
		return err
	}
	return u.writeFile(manifestFile, manifest)
}

// writeFile durably replaces a small file. It also syncs the other names in the upload's folder.
func (u *Upload) writeFile(name string, content []byte) error {
	draft, err := u.store.Stage(bytes.NewReader(content))
	if err != nil {
		return err
	}
	if err := u.store.FS.Rename(draft.Name(), u.folder.Join(name)); err != nil {
		draft.Discard()
		return err
	}
	return u.store.FS.Sync(u.folder)
}

// Find gives an upload, or NoSuchUpload.
func (all *Uploads) Find(ref *storagev1.MultipartRef) (*Upload, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	upload := all.byID[ref.GetId()]
	if upload == nil || !proto.Equal(upload.Info.GetRef(), ref) {
		return nil, noSuchUpload(ref)
	}
	return upload, nil
}

func noSuchUpload(ref *storagev1.MultipartRef) error {
	return fault.New(fault.NotFound, objects.NoSuchUpload,
		"The key %q has no upload %.80q. It may have been completed, aborted or abandoned.", ref.GetName().GetKey(), ref.GetId())
}

// All gives the uploads by key, and then by age.
func (all *Uploads) All() []*Upload {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.SortedFunc(maps.Values(all.byID), func(a, b *Upload) int {
		left, right := a.Info.GetRef(), b.Info.GetRef()
		return cmp.Or(cmp.Compare(left.GetName().GetKey(), right.GetName().GetKey()), cmp.Compare(left.GetId(), right.GetId()))
	})
}

// Abort durably drops an upload.
func (all *Uploads) Abort(upload *Upload) error {
	upload.mu.Lock()
	defer upload.mu.Unlock()
	if upload.ended {
		return noSuchUpload(upload.Info.GetRef())
	}
	return all.end(upload)
}

// AbortEach drops the uploads that match.
func (all *Uploads) AbortEach(matches func(*Upload) bool) (err error) {
	for _, upload := range all.All() {
		if !matches(upload) {
			continue
		}
		if failure := all.Abort(upload); !fault.Is(failure, fault.NotFound) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// end needs the upload's lock.
func (all *Uploads) end(upload *Upload) error {
	upload.ended = true
	all.mu.Lock()
	delete(all.byID, upload.Info.GetRef().GetId())
	all.mu.Unlock()
	return all.store.RemoveTree(upload.folder)
}
