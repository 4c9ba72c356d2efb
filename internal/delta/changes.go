package delta

import (
	"context"
	"slices"
	"strings"
	"time"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

const changeFolder = "_change_data"

// The reasons of the faults that reading a change data feed raises.
const (
	ReasonMissingChangeData = "DELTA_MISSING_CHANGE_DATA"
	ReasonChangesTooLate    = "DELTA_CDC_START_VERSION_AFTER_LATEST"
	ReasonChangesRange      = "DELTA_INVALID_CDC_RANGE"
	ReasonChangesSchema     = "DELTA_CHANGE_DATA_FEED_INCOMPATIBLE_DATA_SCHEMA"
)

// HasChangeFeed reports whether the table records its changes.
func (t *Table) HasChangeFeed() bool { return t.isTrue(propChangeDataFeed) }

// NewChangeFile is NewFile for a file of the change data feed.
func (tx *Transaction) NewChangeFile(partition []Value) (lake.Path, error) {
	folder := tx.table.Path.Join(changeFolder)
	if _, err := tx.store.files.Stat(folder); lake.IsMissing(err) {
		// Other writers share the folder, so Abort must not know of it. If it
		// cannot be made, newFile says so.
		_ = tx.store.files.Mkdir(folder)
	}
	return tx.newFile(folder, "cdc", partition)
}

// AddChangeFile is Add for a file of the change data feed. Once a commit has
// one, readers take all its changes from such files.
func (tx *Transaction) AddChangeFile(file WrittenFile) error {
	added, err := tx.adopt(file)
	if added != nil {
		tx.changeFiles, tx.otherPaths = append(tx.changeFiles, added), append(tx.otherPaths, file.Path)
	}
	return err
}

// ChangeFile is a file whose rows a commit changed.
type ChangeFile struct {
	File
	Version   int64
	Timestamp time.Time
	// Type is "insert" or "delete" for all rows, or empty if each has its own in the column _change_type.
	Type string
}

// VersionSince gives the first version that was committed at or after a time.
func (s *Store) VersionSince(ctx context.Context, path lake.Path, at time.Time) (int64, error) {
	found, commits, err := s.commitTimes(ctx, path)
	if err != nil {
		return 0, err
	}
	for _, commit := range commits {
		if commit.Version >= found.earliest() && !commit.Timestamp.Before(at.Truncate(time.Millisecond)) {
			return commit.Version, nil
		}
	}
	return s.VersionAt(ctx, path, at) // It says that the time is too late.
}

// Changes lists the files that hold the changes of the versions from start to
// end, or to the latest if that is earlier. It also gives the version whose
// schema they are read in: the latest, or under column mapping the last of the range.
func (s *Store) Changes(ctx context.Context, latest *Snapshot, start, end int64) (*Snapshot, []ChangeFile, error) {
	switch {
	case start > latest.Version:
		return nil, nil, fault.New(fault.Invalid, ReasonChangesTooLate,
			"The change data feed cannot start at version %d, as the table's latest version is %d.", start, latest.Version)
	case end < start:
		return nil, nil, fault.New(fault.Invalid, ReasonChangesRange, "The range of changes from version %d to version %d ends before it starts.", start, end)
	}
	end = min(end, latest.Version)
	first, err := s.SnapshotAt(ctx, latest.Path, start)
	if err != nil {
		return nil, nil, err
	}
	feed := &changeFeed{shape: latest, table: first.Table, start: start, end: end}
	feed.before = func() (*Snapshot, error) {
		found, err := latest.log.list()
		if err != nil || start <= found.earliest() {
			return first, err
		}
		return latest.log.load(ctx, found, start-1)
	}
	if latest.ColumnMapping() {
		if feed.shape, err = s.SnapshotAt(ctx, latest.Path, end); err != nil {
			return nil, nil, err
		}
	}
	_, commits, err := s.commitTimes(ctx, latest.Path)
	if err != nil {
		return nil, nil, err
	}
	times := map[int64]time.Time{}
	for _, commit := range commits {
		times[commit.Version] = commit.Timestamp
	}
	for version := start; version <= end; version++ {
		if err := feed.read(version, times[version]); err != nil {
			return nil, nil, err
		}
	}
	return feed.shape, feed.files, feed.shape.CheckRead()
}

// changeFeed collects the changes of a range of commits.
type changeFeed struct {
	shape *Snapshot
	// table is as the commit last read left it.
	table      *Table
	start, end int64
	files      []ChangeFile
	// before gives the version that precedes the range, if the log has it, and else the first.
	before func() (*Snapshot, error)
}

func (f *changeFeed) read(version int64, at time.Time) error {
	actions, _, err := f.shape.log.readCommit(version)
	if err != nil {
		return err
	}
	if err := f.follow(version, actions); err != nil {
		return err
	}
	recorded := slices.ContainsFunc(actions, func(a action) bool { return a.CDC != nil })
	if !recorded && isIdleMerge(infoOf(actions)) {
		return nil
	}
	if !recorded && version == f.start {
		if err := f.checkRemoved(actions); err != nil {
			return err
		}
	}
	for _, changed := range f.changesIn(actions, recorded) {
		if changed.entry.action.PartitionValues == nil && len(f.shape.PartitionColumns) > 0 {
			return fault.NotImplemented("reading the changes of version %d, which does not record the partition of a file", version)
		}
		file, err := f.shape.file(changed.entry)
		if err != nil {
			return err
		}
		file.hiddenIn = changed.hiddenIn
		f.files = append(f.files, ChangeFile{File: file, Version: version, Timestamp: at, Type: changed.kind})
	}
	return nil
}

// change is a file whose rows a commit changed. Its fields are those of ChangeFile.
type change struct {
	entry, hiddenIn *entry
	kind            string
}

// changesIn lists a commit's change files if it recorded any, and else its data files. A file that
// is both removed and added has a new vector, which deletes some rows and may bring others back.
func (f *changeFeed) changesIn(actions []action, recorded bool) []change {
	var changes []change
	added, removed := map[string]*entry{}, map[string]*entry{}
	for _, a := range actions {
		switch {
		case a.CDC != nil:
			changes = append(changes, change{entry: f.shape.log.newEntry(a.CDC, false)})
		case recorded:
		case a.Add != nil && a.Add.DataChange:
			e := f.shape.log.newEntry(a.Add, false)
			added[e.key.path], changes = e, append(changes, change{entry: e, kind: "insert"})
		case a.Remove != nil && a.Remove.DataChange:
			e := f.shape.log.newEntry(a.Remove, true)
			removed[e.key.path], changes = e, append(changes, change{entry: e, kind: "delete"})
		}
	}
	for i, c := range changes {
		if changes[i].hiddenIn = removed[c.entry.key.path]; c.entry.removed {
			changes[i].hiddenIn = added[c.entry.key.path]
		}
		if other := changes[i].hiddenIn; other != nil && c.entry.action.PartitionValues == nil {
			c.entry.action.PartitionValues = other.action.PartitionValues
		}
	}
	return changes
}

func (f *changeFeed) followMetadata(version int64, actions []action) (err error) {
	for _, a := range actions {
		if a.Metadata == nil {
			continue
		}
		if f.table, err = newTable(f.table.Path, f.table.Protocol, *a.Metadata); err != nil {
			return damaged(f.shape.log.commitPath(version), err)
		}
	}
	return nil
}

// isReadable reports whether files written after the commit last read can be read in the feed's schema.
func (f *changeFeed) isReadable() bool {
	return slices.Equal(f.table.Metadata.PartitionColumns, f.shape.Metadata.PartitionColumns) && f.fits(structOf(f.table.Schema), structOf(f.shape.Schema))
}

// follow checks that a commit recorded its changes, in files that can be read in the feed's schema.
func (f *changeFeed) follow(version int64, actions []action) error {
	if err := f.followMetadata(version, actions); err != nil {
		return err
	}
	if !f.table.HasChangeFeed() {
		return fault.New(fault.Precondition, ReasonMissingChangeData,
			"Cannot read the changes of versions %d to %d, as version %d did not record them. Set the table's property %s to true, and start at a later version.",
			f.start, f.end, version, propChangeDataFeed)
	}
	if !f.isReadable() {
		return f.incompatible(version)
	}
	return nil
}

func (f *changeFeed) incompatible(version int64) error {
	return fault.New(fault.Precondition, ReasonChangesSchema,
		"Cannot read the changes of versions %d to %d, as the schema of version %d is incompatible with that of version %d.", f.start, f.end, version, f.shape.Version)
}

// checkRemoved looks at the first commit of the range. If that replaced or restored the
// table, the files that it removed have the types of the version before.
func (f *changeFeed) checkRemoved(actions []action) error {
	redefines := slices.ContainsFunc(actions, func(a action) bool { return a.Metadata != nil })
	if !redefines || !slices.ContainsFunc(actions, func(a action) bool { return a.Remove != nil && a.Remove.DataChange }) {
		return nil
	}
	before, err := f.before()
	if err == nil && f.alters(before.Table, structOf(before.Schema), structOf(f.shape.Schema)) {
		return f.incompatible(before.Version)
	}
	return err
}

// alters reports whether reading what a table wrote as another type could change a value.
func (f *changeFeed) alters(writer *Table, written, read Type) bool {
	switch {
	case written.Name != read.Name:
		return written.Name != "void" && !widens(written, read)
	case written.Key != nil && f.alters(writer, *written.Key, *read.Key), written.Element != nil && f.alters(writer, *written.Element, *read.Element):
		return true
	}
	for _, field := range written.Fields {
		i := slices.IndexFunc(read.Fields, func(other Field) bool {
			return strings.EqualFold(f.shape.PhysicalName(other), writer.PhysicalName(field))
		})
		if i >= 0 && f.alters(writer, field.Type, read.Fields[i].Type) {
			return true
		}
	}
	return false
}

// fits reports whether a type differs from the one that it is read as only by lacking fields.
func (f *changeFeed) fits(written, read Type) bool {
	switch {
	case written.Name != read.Name:
		return written.Name == "void"
	case written.Key != nil && !f.fits(*written.Key, *read.Key), written.Element != nil && !f.fits(*written.Element, *read.Element):
		return false
	}
	for _, field := range written.Fields {
		i := findField(read.Fields, field.Name)
		if i < 0 || f.table.PhysicalName(field) != f.shape.PhysicalName(read.Fields[i]) || !f.fits(field.Type, read.Fields[i].Type) {
			return false
		}
	}
	return true
}

// isIdleMerge matches a MERGE that changed no row, though it may have rewritten files.
func isIdleMerge(info commitInfo) bool {
	metrics := asText(info.Metrics)
	return info.Operation == OpMerge &&
		metrics["numTargetRowsInserted"] == "0" && metrics["numTargetRowsUpdated"] == "0" && metrics["numTargetRowsDeleted"] == "0"
}
