package delta

import (
	"context"
	"log/slog"
	"sync"

	"tarn/internal/lake"
)

// maxCachedTables bounds a Store's cache; the table longest unused goes first.
const maxCachedTables = 512

// Store gives access to the Delta tables of a lake. Any number of Stores, in any
// number of processes, may share a lake.
type Store struct {
	files  lake.FS
	logger *slog.Logger
	enter  func(context.Context) (leave func(), err error)
	// gated is set if enter is the caller's.
	gated bool

	// closing ends background work that is still waiting at the gate.
	closing    context.Context
	startClose context.CancelFunc
	background sync.WaitGroup

	mu     sync.Mutex
	tables map[lake.Path]*cachedTable
	uses   int64
}

// cachedTable is what a Store remembers of a table. Correctness depends on none
// of it, so it may be dropped at any time.
type cachedTable struct {
	log     tableLog
	lastUse int64 // guarded by Store.mu

	// committing lines up this Store's writers, so they need not race for a version.
	committing sync.Mutex
	// checkpointing is held while a checkpoint is written.
	checkpointing sync.Mutex

	mu     sync.Mutex
	latest *Snapshot
	// due is the newest snapshot that waits for its checkpoint.
	due *Snapshot
}

// Option adjusts a Store.
type Option func(*Store)

// WithGate makes background checkpoints run between enter and leave, so that the
// caller can hold them off. Pass lifecycle.Gate's Enter.
func WithGate(enter func(context.Context) (leave func(), err error)) Option {
	return func(s *Store) { s.enter, s.gated = enter, true }
}

// NewStore opens the tables of a lake.
func NewStore(files lake.FS, logger *slog.Logger, options ...Option) *Store {
	s := &Store{files: files, logger: logger, tables: map[lake.Path]*cachedTable{}}
	s.enter = func(context.Context) (func(), error) { return func() {}, nil }
	s.closing, s.startClose = context.WithCancel(context.Background())
	for _, option := range options {
		option(s)
	}
	return s
}

// Forget empties the cache. Call it when the lake is reset or restored.
func (s *Store) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.tables)
}

// Close waits for background checkpoints, and starts no more.
func (s *Store) Close() {
	s.mu.Lock()
	s.startClose()
	s.mu.Unlock()
	s.background.Wait()
}

// Snapshot gives the latest version of the table at path. If there is no table,
// the fault has the kind NotFound.
func (s *Store) Snapshot(ctx context.Context, path lake.Path) (*Snapshot, error) {
	if lake.Mapped.Contains(path) {
		if err := lake.Fetch(ctx, s.files, path.Join("_delta_log")); err != nil {
			return nil, err
		}
	}
	table := s.table(path)
	latest, err := table.refresh(ctx)
	if err != nil {
		return nil, err
	}
	return s.pastFence(ctx, table, latest)
}

func (s *Store) table(path lake.Path) *cachedTable {
	s.mu.Lock()
	defer s.mu.Unlock()
	table := s.tables[path]
	if table == nil {
		if len(s.tables) >= maxCachedTables {
			s.evict()
		}
		table = &cachedTable{log: tableLog{s.files, path}}
		s.tables[path] = table
	}
	s.uses++
	table.lastUse = s.uses
	return table
}

func (s *Store) evict() {
	var oldest *cachedTable
	for _, table := range s.tables {
		if oldest == nil || table.lastUse < oldest.lastUse {
			oldest = table
		}
	}
	delete(s.tables, oldest.log.table)
}

func (t *cachedTable) refresh(ctx context.Context) (*Snapshot, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	latest, err := t.log.refresh(ctx, t.latest)
	if err != nil {
		return nil, err
	}
	t.latest = latest
	return latest, nil
}

// checkpointLater writes a checkpoint in the background. If checkpoints fall
// due faster than they are written, only the newest waits.
func (s *Store) checkpointLater(table *cachedTable, snapshot *Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing.Err() != nil {
		return
	}
	s.background.Go(func() {
		if waiting := table.swapDue(snapshot); waiting != nil {
			return
		}
		table.checkpointing.Lock()
		defer table.checkpointing.Unlock()
		due := table.swapDue(nil)
		leave, err := s.enter(s.closing)
		if err != nil {
			return
		}
		defer leave()
		if err := due.Checkpoint(); err != nil {
			s.logger.Warn("checkpoint failed", "table", due.Path, "version", due.Version, "error", err)
		} else if err := due.CleanLog(s.closing); err != nil && s.closing.Err() == nil {
			s.logger.Warn("cannot clean up the log", "table", due.Path, "error", err)
		}
	})
}

func (t *cachedTable) swapDue(snapshot *Snapshot) (previous *Snapshot) {
	t.mu.Lock()
	defer t.mu.Unlock()
	previous = t.due
	if snapshot == nil || previous == nil || snapshot.Version > previous.Version {
		t.due = snapshot
	}
	return previous
}
