package datafile

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tarn/internal/delta"
	"tarn/internal/lake"
	"tarn/internal/sql/emit"
	"tarn/internal/sql/plan"
	"tarn/internal/sql/types"
	"tarn/internal/tableschema"
	"tarn/services/warehouse/internal/duck"
	"tarn/services/warehouse/internal/iceberg/schema"
	"tarn/services/warehouse/internal/parquetscan"
)

// Copy is a data file as Iceberg needs it: with every field's id, the table's present
// types and its partition values. It has all the file's rows, in their order.
type Copy struct {
	table  Table
	file   delta.File
	footer *Footer
	// columns indexes the table's. It leaves out those added since, so that adding one calls for no new copy.
	columns []int
}

// CopyOf plans a copy.
func (t Table) CopyOf(file delta.File, footer *Footer) Copy {
	c := Copy{table: t, file: file, footer: footer}
	for i, field := range t.Fields {
		if i == 0 || slices.Contains(t.Delta.PartitionColumns, i) || t.find(footer.root, field) != nil {
			c.columns = append(c.columns, i)
		}
	}
	return c
}

// Key is equal for copies that have the same content.
func (c Copy) Key() []byte {
	key := fmt.Appendf(nil, "%q %d %d %q", c.file.Path, c.file.OnDisk.Size(), c.file.OnDisk.ModTime().UnixNano(), fmt.Sprint(c.file.Partition))
	for _, index := range c.columns {
		schema.Walk(c.table.Fields[index:index+1], func(field *schema.Field) {
			key = fmt.Appendf(key, " %d %q %s %d", field.ID, field.Physical, field.Type.Name, len(field.Type.Fields))
		})
	}
	return key
}

// Write has DuckDB read the file as a query would, and write it to target.
func (c Copy) Write(ctx context.Context, db *duck.DB, disk *lake.Disk, target lake.Path) error {
	columns, err := tableschema.Columns(c.table.Delta)
	if err != nil {
		return err
	}
	scan := &parquetscan.Scan{Files: []parquetscan.File{{Path: disk.OSPath(c.file.Path), Footer: c.footer.scan}}, RowIndex: plan.NewColumn("", types.BigInt)}
	rows := &plan.Project{}
	var names []string
	var fields []schema.Field
	for _, index := range c.columns {
		stored := columns[index].Physical
		value := plan.NewItem("", parquetscan.WithStoredNames(c.read(scan, columns[index]), stored.Type))
		rows.Items, names, fields = append(rows.Items, value), append(names, stored.Name), append(fields, c.table.Fields[index])
	}
	rows.Input = &plan.Sort{Input: scan.Plan(ctx), Keys: []plan.SortKey{{Expr: scan.RowIndex.Ref()}}}
	sql, err := emit.Copy(rows, time.UTC, names, disk.OSPath(target), emit.Option{Name: "FIELD_IDS", Value: "{" + strings.Join(fieldIDs(fields), ", ") + "}"})
	if err != nil {
		return err
	}
	if _, err := db.Rows(ctx, sql); err != nil {
		return fmt.Errorf("copying %s for Iceberg: %w", c.file.Path, err)
	}
	return nil
}

// read gives a column's values, and adds it to the scan unless the log has them.
func (c Copy) read(scan *parquetscan.Scan, column tableschema.Column) plan.Expr {
	if column.Partition >= 0 {
		return parquetscan.LiteralOf(c.file.Partition[column.Partition], column.Type.Plain())
	}
	read := plan.NewColumn("", column.Type.Plain())
	scan.Stored, scan.Columns = append(scan.Stored, column.Physical), append(scan.Columns, read)
	if c.table.Delta.MapsByID() {
		scan.IDs = append(scan.IDs, column.IDs)
	}
	return read.Ref()
}

// fieldIDs spells ids as COPY takes them.
func fieldIDs(fields []schema.Field) []string {
	entries := make([]string, len(fields))
	for i, field := range fields {
		inner := append([]string{fmt.Sprintf("__duckdb_field_id: %d", field.ID)}, fieldIDs(field.Type.Fields)...)
		entries[i] = emit.String(field.Physical) + ": {" + strings.Join(inner, ", ") + "}"
	}
	return entries
}
