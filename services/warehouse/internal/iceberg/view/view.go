// Package view describes Delta tables as Iceberg tables, in format version 2.
//
// Each version that changes a table's files is a snapshot, whose id depends only on the
// table and the version. A snapshot gives the rows that SQL gives, or is left out; if
// it is the latest, the table is refused. Nothing is written in a table's folder:
//
//	tarn-system/iceberg/TABLE-ID/   metadata, manifests, position deletes, copies of data files
//
// That cache is never the truth. A file in it is named after its content, so replicas
// share it without locks, and it is written again if it is missing.
package view

import (
	"context"
	"sync"
	"time"

	"tarn/internal/delta"
	"tarn/internal/lake"
	"tarn/services/warehouse/internal/duck"
)

const (
	// mostTables bounds what a Viewer remembers. It starts afresh when it is full.
	mostTables = 64
	// mostVersions is how far back snapshots reach.
	mostVersions = 1000
)

// Viewer makes the views of a lake's tables. It is safe for concurrent use.
type Viewer struct {
	disk *lake.Disk
	db   *duck.DB

	mu     sync.Mutex
	tables map[string]*remembered
}

// remembered lets the next load of a table work only on the versions since the last.
type remembered struct {
	mu      sync.Mutex
	history []delta.Transition
	chain   *chain
	view    *View
}

// NewViewer makes a Viewer. DuckDB writes the copies of data files.
func NewViewer(disk *lake.Disk, db *duck.DB) *Viewer {
	return &Viewer{disk: disk, db: db}
}

// Load gives the view of a table, whose id in the metastore becomes its UUID.
// It writes to the lake, so the caller must be inside the gate.
func (v *Viewer) Load(ctx context.Context, id string, snapshot *delta.Snapshot) (*View, error) {
	if err := snapshot.CheckRead(); err != nil {
		return nil, err
	}
	r := v.remembered(id)
	r.mu.Lock()
	defer r.mu.Unlock()
	history, kept, err := snapshot.Transitions(ctx, r.history)
	if err != nil {
		return nil, err
	}
	c, news := r.chain, history
	if kept && c.continues(history[len(history)-1]) {
		if news = history[len(r.history):]; len(news) == 0 {
			return r.view, nil
		}
	} else {
		c = v.newChain(id, history)
	}
	r.history, r.chain, r.view = nil, nil, nil
	if err := c.advance(ctx, snapshot, news); err != nil {
		return nil, err
	}
	view, err := c.describe(history[len(history)-1])
	if err == nil {
		r.history, r.chain, r.view = history, c, view
	}
	return view, err
}

func (v *Viewer) remembered(id string) *remembered {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.tables[id] == nil {
		if v.tables == nil || len(v.tables) >= mostTables {
			v.tables = map[string]*remembered{}
		}
		v.tables[id] = &remembered{}
	}
	return v.tables[id]
}

// continues reports whether the chain can be extended to a version. A new shape may number older
// fields anew, a vacuum ends snapshots, and only starting over keeps the cache's files from the sweep.
func (c *chain) continues(latest delta.Transition) bool {
	if c.shapes.of[latest.Table] == nil || time.Since(c.started) > renewAfter || !c.cache.isWhole() {
		return false
	}
	for path := range c.sources {
		if _, err := c.cache.disk.Stat(path); err != nil {
			return false
		}
	}
	return true
}
