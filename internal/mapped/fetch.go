package mapped

import (
	"context"
	"crypto/rand"
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

const (
	downloadsAtOnce = 8
	// mostRounds is how often a fetch begins again because objects changed under it.
	mostRounds             = 4
	draftsFolder lake.Path = "drafts"
)

var errChanged = errors.New("its objects keep changing while they are read")

// version tells one state of an object from another.
type version struct {
	size     int64
	modified time.Time
}

// versionOf puts a hash of the ETag in the last digits of the time, which no client sees. So a copy's
// own size and time say which object it is, even after two writes within one tick of the server's clock.
func versionOf(object minio.ObjectInfo) version {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(object.ETag)) // It never fails.
	return version{object.Size, object.LastModified.Truncate(time.Millisecond).Add(time.Duration(hash.Sum32()) % time.Millisecond)}
}

func (v version) equal(other version) bool {
	return v.size == other.size && v.modified.Equal(other.modified)
}

// Fetch implements lake.Remote.
func (b *Bucket) Fetch(ctx context.Context, key string) error {
	unlock, err := lake.Lock(ctx, b.books, lake.Root, lake.Exclusive)
	if err != nil {
		return err
	}
	defer unlock()
	for range mostRounds {
		if err = b.fetchOnce(ctx, key); err == nil {
			return b.pin(ctx, key)
		} else if !errors.Is(err, errChanged) {
			return err
		}
	}
	return b.Explain(ctx, err)
}

func (b *Bucket) fetchOnce(ctx context.Context, key string) error {
	wanted, err := b.objectsAt(ctx, key)
	if err != nil {
		return err
	}
	top := lake.Root.Join(key)
	held, err := b.copiesAt(top)
	if err != nil {
		return err
	}
	for name, copied := range held {
		// The copy of a changed object stays until the new one replaces it, or another reader's listing would lack it.
		if object, remains := wanted[name]; !remains {
			err = errors.Join(err, b.discard(name))
		} else if versionOf(object).equal(copied) {
			delete(wanted, name)
		}
	}
	if err != nil || len(wanted) == 0 {
		return err
	}
	if err := b.makeRoom(top, wanted); err != nil {
		return err
	}
	return b.downloadAll(ctx, wanted)
}

// objectsAt lists the object with a key, or those in the folder of that name.
func (b *Bucket) objectsAt(ctx context.Context, key string) (map[lake.Path]minio.ObjectInfo, error) {
	found := map[lake.Path]minio.ObjectInfo{}
	for object := range b.Server.ListObjectsIter(ctx, b.There, minio.ListObjectsOptions{Prefix: folderPrefix(key), Recursive: true}) {
		switch {
		case object.Err != nil:
			return nil, b.Explain(ctx, object.Err)
		case strings.HasSuffix(object.Key, "/") && object.Size == 0: // A folder's marker.
		case !fs.ValidPath(object.Key) || !strings.HasPrefix(object.Key, folderPrefix(key)):
			return nil, b.unrepresentable(object.Key)
		default:
			found[lake.Path(object.Key)] = object
		}
	}
	if len(found) > 0 || key == "" {
		return found, ctx.Err() // A listing that was cancelled just ends.
	}
	object, err := b.Find(ctx, key)
	if object != nil {
		found[lake.Path(key)] = *object
	}
	return found, err
}

func (b *Bucket) unrepresentable(key string) error {
	return fault.Invalidf("The object %q of the mapped bucket %s cannot be read: no file can have its name.", key, b.Name)
}

func (b *Bucket) downloadAll(ctx context.Context, wanted map[lake.Path]minio.ObjectInfo) error {
	// The lock is held, so any draft is one that a crash left.
	if err := errors.Join(b.books.RemoveAll(draftsFolder), b.books.Mkdir(draftsFolder)); err != nil {
		return err
	}
	for name := range wanted {
		if err := b.prepareFolder(name, wanted); err != nil {
			return err
		}
	}
	downloads, ctx := errgroup.WithContext(ctx)
	downloads.SetLimit(downloadsAtOnce)
	for name, object := range wanted {
		downloads.Go(func() error { return b.download(ctx, name, object) })
	}
	return downloads.Wait()
}

// prepareFolder makes the folder of a copy, in place of the copy of an object that once had the folder's name.
func (b *Bucket) prepareFolder(name lake.Path, wanted map[lake.Path]minio.ObjectInfo) error {
	for folder := name.Dir(); folder != lake.Root; folder = folder.Dir() {
		if _, clashes := wanted[folder]; clashes {
			return b.unrepresentable(string(folder))
		}
		if info, err := b.copies.Stat(folder); err == nil && !info.IsDir() {
			return errors.Join(b.copies.Remove(folder), errChanged)
		}
	}
	return os.MkdirAll(b.copies.OSPath(name.Dir()), 0o755) //nolint:gosec // As the rest of the lake.
}

// download makes a copy appear whole, with the version that was listed.
func (b *Bucket) download(ctx context.Context, name lake.Path, object minio.ObjectInfo) error {
	var options minio.GetObjectOptions
	if err := options.SetMatchETag(object.ETag); err != nil {
		return b.Explain(ctx, err)
	}
	body, _, _, err := b.Server.GetObject(ctx, b.There, object.Key, options)
	if status := minio.ToErrorResponse(err).StatusCode; status == http.StatusNotFound || status == http.StatusPreconditionFailed {
		return errChanged
	} else if err != nil {
		return b.Explain(ctx, err)
	}
	defer func() { _ = body.Close() }()
	draft := draftsFolder.Join(rand.Text())
	defer func() { _ = b.books.Remove(draft) }()
	file, err := b.books.Create(draft)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, body, object.Size)
	if err := errors.Join(b.Explain(ctx, err), file.Sync(), file.Close(), b.books.SetModTime(draft, versionOf(object).modified)); err != nil {
		return err
	}
	err = os.Rename(b.books.OSPath(draft), b.copies.OSPath(name))
	if errors.Is(err, fs.ErrExist) || errors.Is(err, syscall.ENAMETOOLONG) {
		return b.unrepresentable(object.Key)
	}
	return err
}
