// Package tableschema translates between the schema in a Delta log and SQL types.
//
// Comments, NOT NULL and the lengths of CHAR and VARCHAR survive both ways, in
// the form that Spark gives them. A type that Delta cannot store is refused.
package tableschema

import (
	"tarn/internal/delta"
	"tarn/internal/fault"
	"tarn/internal/sql/types"
)

// Column is a column of a table.
type Column struct {
	// Field is the column as SQL sees it.
	types.Field
	// Physical is the column as data files hold it: every name, at any depth,
	// is the physical one, and strings have no length.
	Physical types.Field
	// IDs holds the Parquet field ids. All are 0 without column mapping.
	IDs FieldIDs
	// Partition is the column's place among the partition columns, or -1.
	Partition int
}

// FieldIDs holds the id of a field and of those in it, in the shape of its type.
// The key and the element of a map or array have an id of their own only in a table that Iceberg reads.
type FieldIDs struct {
	ID           int64
	Key, Element *FieldIDs
	Fields       []FieldIDs
}

// Fields gives the columns of a table as SQL sees them.
func Fields(table *delta.Table) ([]types.Field, error) {
	return logicalFields(table.Schema)
}

// Columns gives the columns of a table with all that reading or writing its files takes.
func Columns(table *delta.Table) ([]Column, error) {
	fields, err := Fields(table)
	if err != nil {
		return nil, err
	}
	columns := make([]Column, len(fields))
	for i, field := range fields {
		physical, ids := physicalField(table, table.Schema[i], field)
		columns[i] = Column{Field: field, Physical: physical, IDs: ids, Partition: -1}
	}
	for place, index := range table.PartitionColumns {
		columns[index].Partition = place
	}
	return columns, nil
}

func logicalFields(stored []delta.Field) ([]types.Field, error) {
	fields := make([]types.Field, len(stored))
	for i, field := range stored {
		t, err := logicalType(field.Type)
		if err != nil {
			return nil, err
		}
		if declared, ok := field.Metadata[delta.CharVarcharKey].(string); ok {
			t = withLengths(t, declared)
		}
		comment, _ := field.Metadata[delta.CommentKey].(string)
		fields[i] = types.Field{Name: field.Name, Type: t, NotNull: !field.Nullable, Comment: comment}
	}
	return fields, nil
}

func logicalType(stored delta.Type) (types.Type, error) {
	if stored.Name == "struct" {
		fields, err := logicalFields(stored.Fields)
		return types.Struct(fields...), err
	}
	if stored.Element == nil {
		t, err := types.FromJSONName(stored.Name)
		if err != nil || !isStorable(t) {
			return types.Null, fault.NotImplemented("Delta columns of the type %s", stored.Name)
		}
		return t, nil
	}
	element, err := logicalType(*stored.Element)
	if err != nil {
		return types.Null, err
	}
	t := types.Array(element)
	if stored.Key != nil {
		key, err := logicalType(*stored.Key)
		if err != nil {
			return types.Null, err
		}
		t = types.Map(key, element)
	}
	t.ElementNotNull = !stored.ContainsNull
	return t, nil
}

func physicalField(table *delta.Table, stored delta.Field, logical types.Field) (types.Field, FieldIDs) {
	t, ids := physicalType(table, stored.Type, logical.Type)
	if ids.ID = table.ID(stored); ids.ID != 0 {
		ids.numberNested(stored, "")
	}
	return types.Field{Name: table.PhysicalName(stored), Type: t, NotNull: logical.NotNull}, ids
}

// numberNested sets the ids of the elements, keys and values that lie below a path in a field's type.
func (ids *FieldIDs) numberNested(stored delta.Field, prefix string) {
	step := func(name string, inner *FieldIDs) {
		inner.ID = stored.NestedID(prefix + name)
		inner.numberNested(stored, prefix+name+".")
	}
	switch {
	case ids.Key != nil:
		step("key", ids.Key)
		step("value", ids.Element)
	case ids.Element != nil:
		step("element", ids.Element)
	}
}

func physicalType(table *delta.Table, stored delta.Type, logical types.Type) (types.Type, FieldIDs) {
	t, ids := logical, FieldIDs{}
	t.Length, t.Padded, t.Fields = 0, false, nil
	if stored.Key != nil {
		key, keyIDs := physicalType(table, *stored.Key, *logical.Key)
		t.Key, ids.Key = &key, &keyIDs
	}
	if stored.Element != nil {
		element, elementIDs := physicalType(table, *stored.Element, *logical.Element)
		t.Element, ids.Element = &element, &elementIDs
	}
	for i, storedField := range stored.Fields {
		field, fieldIDs := physicalField(table, storedField, logical.Fields[i])
		t.Fields, ids.Fields = append(t.Fields, field), append(ids.Fields, fieldIDs)
	}
	return t, ids
}
