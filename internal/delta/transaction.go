package delta

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

// Mode is what a write does to the files that a table already has.
type Mode uint8

// The modes.
const (
	// Append keeps them all.
	Append Mode = iota
	// Overwrite removes them all.
	Overwrite
	// Rewrite removes those that the caller chooses: UPDATE, DELETE and the like.
	Rewrite
)

// Transaction collects the changes of one commit. Once it has begun, end it
// with Abort, which is harmless after Commit.
type Transaction struct {
	store *Store
	// base is the snapshot that was read; nil for a new table.
	base *Snapshot
	// table is the shape of the new files. It is base's, unless the transaction defines it.
	table   *Table
	mode    Mode
	started time.Time

	// ownAccount is set where the caller gives all the commit's parameters and metrics.
	ownAccount bool
	// received is set if an Iceberg client wrote the files.
	received bool
	// rearranges is set if the commit changes no row.
	rearranges bool
	// clusterBy names the table's clustering columns, and domains records any change of them.
	clusterBy []string
	domains   []*domainMetadata

	// reads and readFiles are what the changes depend on.
	reads     []fileTest
	readFiles map[fileKey]bool

	removes []*entry
	removed map[fileKey]bool
	added   []WrittenFile
	adds    []*fileAction
	// changeFiles are the files of the change data feed. otherPaths has their places, and those of deletion vectors.
	changeFiles []*fileAction
	otherPaths  []lake.Path
	// transactions are the txn actions to write, by their appId.
	transactions map[string]*appTransaction
	// reservedRowIDs counts the row ids that a clone's source has given out.
	reservedRowIDs int64
	// amended is set once a write of rows has changed the table's schema.
	amended bool

	// written holds the data files, and folders the folders, that Abort deletes.
	written map[lake.Path]bool
	folders []lake.Path
	// ended is set by Commit and Abort; kept once the log may name the written files.
	ended, kept bool
}

func (s *Store) newTransaction(base *Snapshot, table *Table, mode Mode, met []Obligation) (*Transaction, error) {
	if err := lake.CheckWritable(table.Path); err != nil {
		return nil, err
	}
	if err := table.checkWrite(); err != nil {
		return nil, err
	}
	for _, due := range table.Obligations(mode) {
		switch {
		case slices.Contains(met, due):
		case due == ChangeData:
			return nil, fault.NotImplemented("changing or deleting rows of a table with %s (%s)", due, propChangeDataFeed)
		default:
			return nil, fault.NotImplemented("writing to tables with %s", due)
		}
	}
	if base != nil && mode != Append && base.isTrue(propAppendOnly) && (mode == Rewrite || len(base.live) > 0) {
		return nil, fault.New(fault.Precondition, ReasonAppendOnly,
			"This table is configured to only allow appends. To permit updates or deletes, set its property %s to false.", propAppendOnly)
	}
	tx := &Transaction{
		store: s, base: base, table: table, mode: mode, started: time.Now(),
		readFiles: map[fileKey]bool{}, removed: map[fileKey]bool{}, written: map[lake.Path]bool{},
	}
	if mode == Overwrite {
		tx.Read(nil)
		for _, e := range base.live {
			tx.remove(e)
		}
	}
	return tx, nil
}

// Begin starts a write on top of a snapshot. Met lists the obligations that the
// caller fulfils; a table that has any other is refused.
func (s *Store) Begin(base *Snapshot, mode Mode, met ...Obligation) (*Transaction, error) {
	if err := base.checkNoMirror(); err != nil {
		return nil, err
	}
	return s.newTransaction(base, base.Table, mode, met)
}

// Replace starts a commit that gives a table a new definition and removes all its files.
func (s *Store) Replace(base *Snapshot, def Definition, met ...Obligation) (*Transaction, error) {
	if err := base.checkWrite(); err != nil {
		return nil, err
	}
	table, err := define(base.Path, def, base.Table)
	if err != nil {
		return nil, err
	}
	tx, err := s.newTransaction(base, table, Overwrite, met)
	if err != nil {
		return nil, err
	}
	return tx, tx.cluster(def.ClusterBy)
}

// Create starts version 0 of a table, and makes its folder. The folder may
// exist, but must hold no table and no data.
func (s *Store) Create(path lake.Path, def Definition, met ...Obligation) (*Transaction, error) {
	table, err := define(path, def, nil)
	if err != nil {
		return nil, err
	}
	tx, err := s.create(table, met)
	if err != nil {
		return nil, err
	}
	if err := tx.cluster(def.ClusterBy); err != nil {
		tx.Abort()
		return nil, err
	}
	return tx, nil
}

func (s *Store) create(table *Table, met []Obligation) (*Transaction, error) {
	tx, err := s.newTransaction(nil, table, Append, met)
	if err != nil {
		return nil, err
	}
	if err := s.checkVacant(table.Path); err != nil {
		return nil, err
	}
	if err := tx.makeFolder(table.Path.Join(logFolder)); err != nil {
		tx.Abort()
		return nil, err
	}
	return tx, nil
}

func (s *Store) checkVacant(path lake.Path) error {
	occupied := fault.New(fault.AlreadyExists, ReasonLocationNotEmpty, "Cannot create a table at %s: it is not empty, and not a Delta table.", path)
	entries, err := s.files.ReadDir(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case lake.IsMissing(err):
		return occupied
	case err != nil:
		return err
	}
	if _, err := (tableLog{s.files, path}).list(); err == nil {
		return fault.New(fault.AlreadyExists, ReasonLogExists, "A Delta log already exists at %s.", path)
	} else if !fault.Is(err, fault.NotFound) {
		return err
	}
	for _, entry := range entries {
		if entry.Name() != logFolder && !strings.HasPrefix(entry.Name(), ".") {
			return occupied
		}
	}
	return nil
}

// makeFolder makes a folder and its parents. Commit syncs them.
func (tx *Transaction) makeFolder(folder lake.Path) error {
	err := tx.store.files.Mkdir(folder)
	if errors.Is(err, fs.ErrNotExist) && folder != lake.Root {
		if err := tx.makeFolder(folder.Dir()); err != nil {
			return err
		}
		err = tx.store.files.Mkdir(folder)
	}
	if err == nil && tx.table.Path.Contains(folder) {
		tx.folders = append(tx.folders, folder)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// Table is the shape that new data files must have.
func (tx *Transaction) Table() *Table { return tx.table }

// Read records that the changes depend on the rows that match a predicate (nil
// for all rows), so that a concurrent change to those is a conflict. An append
// that reads nothing conflicts only with a change of the table's definition.
func (tx *Transaction) Read(predicate Predicate) {
	if tx.base == nil {
		return
	}
	mayMatch := bind(predicate, tx.base.Table)
	tx.reads = append(tx.reads, mayMatch)
	for _, e := range tx.base.live {
		if mayMatch(e) {
			tx.readFiles[e.key] = true
		}
	}
}

// Scan is Read, and then Scan of the snapshot that the transaction began on.
func (tx *Transaction) Scan(predicate Predicate) ([]File, error) {
	if tx.base == nil {
		return nil, nil
	}
	tx.Read(predicate)
	return tx.base.Scan(predicate)
}

// Remove takes files of the transaction's snapshot out of the table. They stay
// on disk for older versions. The transaction's mode must not be Append.
func (tx *Transaction) Remove(files ...File) {
	for _, file := range files {
		tx.remove(file.entry)
	}
}

func (tx *Transaction) remove(e *entry) {
	if !tx.removed[e.key] {
		tx.removed[e.key] = true
		tx.removes = append(tx.removes, e)
	}
}

// Abort ends the transaction and, unless it was committed, deletes its files.
func (tx *Transaction) Abort() {
	tx.ended = true
	if tx.kept {
		return
	}
	for path := range tx.written {
		tx.store.discard(path)
		// Only a new table's partition folders are sure to be in no other writer's use.
		for folder := path.Dir(); tx.base == nil && folder != tx.table.Path; folder = folder.Dir() {
			tx.folders = append(tx.folders, folder)
		}
	}
	slices.Sort(tx.folders)
	for _, folder := range slices.Backward(slices.Compact(tx.folders)) {
		// This fails, as it should, if another writer has put something there.
		_ = tx.store.files.Remove(folder)
	}
	tx.written, tx.folders = map[lake.Path]bool{}, nil
}

// discard deletes a file that nothing refers to. Failing to only wastes space.
func (s *Store) discard(path lake.Path) {
	if err := s.files.Remove(path); err != nil && !lake.IsMissing(err) {
		s.logger.Warn("cannot delete an unused file", "path", path, "error", err)
	}
}

// defines reports whether the transaction creates or replaces the table.
func (tx *Transaction) defines() bool { return tx.base == nil || tx.table != tx.base.Table }
