package delta

import (
	"context"
	"slices"
	"strconv"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

// This file reads a table as a streaming source does, and keeps the record of the files that a streaming table has taken.

// The reasons for which a stream cannot go on from where it was.
const (
	ReasonSourceChanged       = "DELTA_SOURCE_TABLE_IGNORE_CHANGES"
	ReasonSourceDeleted       = "DELTA_SOURCE_IGNORE_DELETE"
	ReasonSourceSchemaChanged = "DELTA_SCHEMA_CHANGED_WITH_VERSION"
)

// Appended lists the files of rows that the commits after a version have added, up to latest.
// A commit that deletes or changes rows is a fault, or with skipChanges is left out whole.
func (s *Store) Appended(ctx context.Context, latest *Snapshot, after int64, skipChanges bool) ([]File, error) {
	if after == latest.Version {
		return nil, nil
	}
	first, err := s.SnapshotAt(ctx, latest.Path, after)
	if err != nil {
		return nil, err
	}
	feed := &changeFeed{shape: latest, table: first.Table}
	var files []File
	for version := after + 1; version <= latest.Version; version++ {
		added, err := feed.appendedBy(version, skipChanges)
		if err != nil {
			return nil, err
		}
		files = append(files, added...)
	}
	return files, latest.CheckRead()
}

func (f *changeFeed) appendedBy(version int64, skipChanges bool) (files []File, err error) {
	actions, _, err := f.shape.log.readCommit(version)
	if err != nil {
		return nil, err
	}
	if err := f.followMetadata(version, actions); err != nil {
		return nil, err
	}
	added := slices.DeleteFunc(slices.Clone(actions), func(a action) bool { return a.Add == nil || !a.Add.DataChange })
	removes := slices.ContainsFunc(actions, func(a action) bool { return a.Remove != nil && a.Remove.DataChange })
	switch operation := infoOf(actions).Operation; {
	case removes && skipChanges, !removes && len(added) == 0:
		return nil, nil
	case removes && len(added) == 0:
		return nil, fault.New(fault.Precondition, ReasonSourceDeleted, "Detected deleted data (%s) in the streaming source at version %d.", operation, version)
	case removes:
		return nil, fault.New(fault.Precondition, ReasonSourceChanged, "Detected a data update (%s) in the source table at version %d.", operation, version)
	case !f.isReadable():
		return nil, fault.New(fault.Precondition, ReasonSourceSchemaChanged, "The schema of the source table has changed incompatibly since version %d.", version)
	}
	for _, a := range added {
		file, err := f.shape.file(f.shape.log.newEntry(a.Add, false))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func streamedID(stream int, source lake.Path) string {
	return "tarn.stream." + strconv.Itoa(stream) + ":" + escapedPath(source)
}

// HasStreamed reports whether one of a streaming table's streams has taken a file in a generation, which is above 0.
func (s *Snapshot) HasStreamed(stream int, source lake.Path, generation int64) bool {
	return s.Marked(streamedID(stream, source)) == generation
}

// MarkStreamed records that the commit holds what a stream has made of a file.
func (tx *Transaction) MarkStreamed(stream int, source lake.Path, generation int64) {
	tx.setTransaction(&appTransaction{AppID: streamedID(stream, source), Version: generation, LastUpdated: new(neverExpires)})
}
