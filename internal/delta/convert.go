package delta

import (
	"strings"
	"time"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

// Convert starts version 0 of a table in a folder that already holds its data files.
func (s *Store) Convert(path lake.Path, def Definition) (*Transaction, error) {
	table, err := define(path, def, nil)
	if err != nil {
		return nil, err
	}
	tx, err := s.newTransaction(nil, table, Append, nil)
	if err != nil {
		return nil, err
	}
	tx.ownAccount = true
	return tx, tx.makeFolder(path.Join(logFolder))
}

// Include puts a file that was there before in the table. Abort leaves it alone.
// Without Stats, the log says nothing of its rows.
func (tx *Transaction) Include(file WrittenFile, modified time.Time) error {
	relative, inside := strings.CutPrefix(string(file.Path), string(tx.table.Path)+"/")
	if !inside {
		return fault.Invalidf("The file %s does not lie within a folder %s.", file.Path, tx.table.Path)
	}
	for folder := file.Path.Dir(); folder != tx.table.Path; folder = folder.Dir() {
		if _, err := tx.store.files.Stat(folder.Join(logFolder)); err == nil {
			return fault.Invalidf("The file %s belongs to the Delta table at %s.", file.Path, folder)
		}
	}
	values, err := tx.table.spellPartition(file.Partition)
	if err != nil {
		return err
	}
	add := &fileAction{
		Path: percentEncode(relative, isReservedInURI), PartitionValues: values, Size: &file.Size,
		ModificationTime: new(modified.UnixMilli()), DataChange: !tx.rearranges,
	}
	if file.Stats != nil {
		add.Stats = tx.table.spellStats(file.Rows, file.Stats)
	}
	tx.added, tx.adds = append(tx.added, file), append(tx.adds, add)
	return nil
}

// StatsColumn is a column or field that a table keeps statistics for.
type StatsColumn struct {
	// Path has physical names, and Key is the column's in ColumnStats.
	Path []string
	Key  string
	// ID is its field id, or 0 without column mapping.
	ID   int64
	Type Type
}

// StatsColumns lists them all.
func (t *Table) StatsColumns() []StatsColumn {
	var columns []StatsColumn
	for _, c := range t.statsColumns() {
		columns = append(columns, StatsColumn{c.physical, quotePath(c.physical), t.ID(c.field), c.field.Type})
	}
	return columns
}
