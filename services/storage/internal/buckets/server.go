// Package buckets serves the lake as S3's buckets and objects.
//
// A body is received under a temporary name, outside the service's gate, so a slow
// client holds nothing up. Its record and its bytes are synced side by side, and
// one rename or link under the key's lock makes it the object. A change is
// durable when its call returns, and is then announced by an event.
package buckets

import (
	"context"
	"errors"
	"hash/maphash"
	"log/slog"
	"strings"
	"sync"
	"time"

	"tarn/internal/events"
	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/lifecycle"
	"tarn/internal/objects"
	"tarn/internal/statedb"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/keyspace"
	"tarn/services/storage/internal/ledger"
	"tarn/services/storage/internal/multipart"
	"tarn/services/storage/internal/store"
)

// Config is what a Server needs.
type Config struct {
	Store  *store.Store
	DB     *statedb.DB
	Gate   *lifecycle.Gate
	Events events.Publisher
	Log    *slog.Logger
}

// Server implements ObjectService, and objects.Bodies for callers in the same process.
type Server struct {
	storagev1.UnimplementedObjectServiceServer
	store   *store.Store
	files   lake.FS
	gate    *lifecycle.Gate
	events  events.Publisher
	log     *slog.Logger
	records *ledger.Ledger
	space   *keyspace.Space
	uploads *multipart.Uploads

	locks [256]sync.RWMutex
	seed  maphash.Seed
	clock clock

	stopUpkeep context.CancelFunc
	upkeep     sync.WaitGroup
}

// NewServer serves the buckets of a lake. Close it in the end.
func NewServer(cfg Config) (*Server, error) {
	uploads, err := multipart.Open(cfg.Store, cfg.Log)
	if err != nil {
		return nil, err
	}
	records, err := ledger.New(cfg.DB)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{
		store: cfg.Store, files: cfg.Store.FS, gate: cfg.Gate, events: cfg.Events, log: cfg.Log,
		records: records, space: keyspace.New(cfg.Store, records), uploads: uploads,
		seed: maphash.MakeSeed(), stopUpkeep: stop,
	}
	s.upkeep.Go(func() { s.keepUp(ctx) })
	return s, nil
}

// Close stops the work in the background.
func (s *Server) Close() {
	s.stopUpkeep()
	s.upkeep.Wait()
}

// BeforeSwap drops what belongs to a lake whose content is about to be replaced.
func (s *Server) BeforeSwap() {
	s.records.DropPostponed()
	s.space.Forget()
	if err := s.uploads.AbortEach(func(*multipart.Upload) bool { return true }); err != nil {
		s.log.Warn("could not drop a multipart upload", "error", err)
	}
}

// lockOf gives the lock under which a key's file is replaced, or is read together with its record.
// Keys that differ in case share one, since they may share a file.
func (s *Server) lockOf(name keyspace.Name) *sync.RWMutex {
	return &s.locks[maphash.String(s.seed, strings.ToLower(name.String()))%uint64(len(s.locks))]
}

// clock gives each version of a file a time of its own. The file system's own clock moves in steps.
type clock struct {
	mu   sync.Mutex
	last time.Time
}

func (c *clock) next() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now().Truncate(time.Microsecond)
	if !now.After(c.last) {
		now = c.last.Add(time.Microsecond)
	}
	c.last = now
	return now
}

func parse(name *storagev1.ObjectName) (keyspace.Name, error) {
	return keyspace.Parse(name.GetBucket(), name.GetKey())
}

// parseTarget is parse for an object that is to be changed.
func (s *Server) parseTarget(written *storagev1.ObjectName) (keyspace.Name, error) {
	if s.gate.ReadOnly() {
		return keyspace.Name{}, fault.ReadOnly()
	}
	name, err := parse(written)
	if err == nil && name.IsSystem() && !isTableData(name) {
		err = fault.New(fault.Denied, objects.AccessDenied, "In the reserved bucket, only what lies inside a table or a volume can be changed, which s3://%s does not.", name)
	}
	return name, err
}

// isTableData reports whether a name is the folder of a managed table or volume, or lies in one.
func isTableData(name keyspace.Name) bool {
	parent := name.Path().Dir()
	if parent == lake.Tables || parent == lake.Volumes {
		return name.IsMarker()
	}
	return lake.Tables.Contains(parent) || lake.Volumes.Contains(parent)
}

func noSuchKey(name keyspace.Name) error {
	return fault.New(fault.NotFound, objects.NoSuchKey, "The bucket %s has no key %q.", name.Bucket, name.Key)
}

// explain turns the file system's error in a change into a fault. Any other error, and nil, passes through.
func explain(err error, name keyspace.Name) error {
	if obstacle, ok := errors.AsType[*keyspace.Obstacle](err); ok {
		return keyspace.Unfit(name.Key, obstacle.Error())
	}
	return store.Explain(err, "s3://"+name.String())
}
