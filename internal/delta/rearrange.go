package delta

import (
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"tarn/internal/fault"
)

const (
	propTargetFileSize = "delta.targetFileSize"
	propAutoOptimize   = "delta.autoOptimize"
	propAutoCompact    = "delta.autoOptimize.autoCompact"

	defaultTargetFileSize = 256 << 20

	// Files that were sorted together share a cube's id, and name the columns.
	cubeIDTag      = "ZCUBE_ID"
	cubeColumnsTag = "ZCUBE_ZORDER_BY"
)

var aByteSize = &rule{"a size such as 104857600 or 100mb", func(value string) bool {
	_, ok := parseByteSize(value)
	return ok
}}

func parseByteSize(text string) (int64, bool) {
	text = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "b")
	digits := strings.TrimRight(text, "kmgtp")
	power := slices.Index([]string{"", "k", "m", "g", "t", "p"}, text[len(digits):])
	if power < 0 {
		return 0, false
	}
	count, err := strconv.ParseInt(digits, 10, 64-10*power)
	return count << (10 * power), err == nil && count > 0
}

// TargetFileSize is the size in bytes that compaction aims at.
func (t *Table) TargetFileSize() int64 {
	if size, ok := parseByteSize(t.Metadata.Configuration[propTargetFileSize]); ok {
		return size
	}
	return defaultTargetFileSize
}

// AutoCompacts reports whether the table may be compacted unasked. An Iceberg table
// must say so, since each compaction makes the snapshot that a client holds stale.
func (t *Table) AutoCompacts() bool {
	setting, ok := t.Metadata.Configuration[propAutoCompact]
	if !ok {
		setting = t.Metadata.Configuration[propAutoOptimize]
	}
	return !strings.EqualFold(setting, "false") && (setting != "" || !t.IsIceberg())
}

// IsClustered reports whether the table has, or once had, CLUSTER BY.
func (t *Table) IsClustered() bool { return slices.Contains(t.Protocol.WriterFeatures, "clustering") }

// CheckZOrder refuses a column that the table's files cannot be ordered by.
func (t *Table) CheckZOrder(path []string) error {
	name := strings.Join(path, ".")
	found, ok := t.column(path)
	hasStats := func(c column) bool {
		return len(c.physical) >= len(found.physical) && slices.Equal(c.physical[:len(found.physical)], found.physical)
	}
	switch {
	case !ok:
		return fault.New(fault.Invalid, "DELTA_ZORDERING_COLUMN_DOES_NOT_EXIST", "The Z-order column %s is not in the table's schema.", name)
	case found.isPartition:
		return fault.New(fault.Invalid, "DELTA_ZORDERING_ON_PARTITION_COLUMN", "%s is a partition column. Only data columns can be Z-ordered.", name)
	case !slices.ContainsFunc(t.statsColumns(), hasStats):
		return fault.New(fault.Invalid, "DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS",
			"Z-ordering on %s would have no effect, because the table keeps no statistics for it. Set %s.", name, propStatsColumns)
	}
	return nil
}

// Cube is a set of files whose rows were sorted together. The zero value is that of unsorted files.
type Cube struct {
	ID string
	// Columns is a JSON list of names.
	Columns string
}

// NewCube makes a cube for rows that are sorted by the columns.
func NewCube(columns []string) Cube { return Cube{uuid.NewString(), jsonText(columns)} }

// Cube gives the cube that the file belongs to.
func (f File) Cube() Cube {
	tags := f.entry.action.Tags
	return Cube{valueOf(tags[cubeIDTag]), valueOf(tags[cubeColumnsTag])}
}

// Rearrange starts a commit that moves rows between files and changes none. It feeds
// no changes, suits an append-only table, and does not conflict with new rows.
func (s *Store) Rearrange(base *Snapshot) (*Transaction, error) {
	tx, err := s.newTransaction(base, base.Table, Append, base.Obligations(Append))
	if err != nil {
		return nil, err
	}
	tx.mode, tx.ownAccount, tx.rearranges = Rewrite, true, true
	return tx, nil
}

// Merge takes out files whose rows AddRearranged will put back.
func (tx *Transaction) Merge(files []File) {
	tx.Remove(files...)
	for _, file := range files {
		tx.readFiles[file.entry.key] = true
	}
}

// AddRearranged is Add for a file of rows that the table already has.
func (tx *Transaction) AddRearranged(file WrittenFile, cube Cube) error {
	if err := tx.Add(file); err != nil || file.Rows == 0 {
		return err
	}
	add := tx.adds[len(tx.adds)-1]
	add.DataChange = false
	if cube == (Cube{}) {
		return nil
	}
	add.Tags = map[string]*string{cubeIDTag: &cube.ID, cubeColumnsTag: &cube.Columns}
	if tx.table.IsClustered() {
		add.ClusteringProvider = "liquid"
	}
	return nil
}

// MostFilesBelow counts, in the partition that has most, the unsorted files that are smaller than size.
func (s *Snapshot) MostFilesBelow(size int64) (most int) {
	counts := map[string]int{}
	for _, e := range s.live {
		if valueOf(e.action.Size) < size && e.action.Tags[cubeIDTag] == nil {
			key := jsonText(e.action.PartitionValues)
			counts[key]++
			most = max(most, counts[key])
		}
	}
	return most
}
