package delta

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// This file has the changes of schema that a write of rows may bring with it.

// SetFieldMetadata records one entry of a column's metadata, such as the
// high-water mark of an identity column.
func (tx *Transaction) SetFieldMetadata(column int, key string, value any) error {
	schema := slices.Clone(tx.table.Schema)
	schema[column].Metadata = cloneMap(schema[column].Metadata)
	schema[column].Metadata[key] = value
	return tx.amend(schema, tx.table.Metadata.Configuration)
}

// Evolve adds to the table the columns and nested fields that only wider has, and widens the types that CanWiden allows.
// Wider has the table's fields first, in their order, at every depth.
func (tx *Transaction) Evolve(wider []Field) error {
	if err := checkColumns(wider); err != nil {
		return err
	}
	config := maps.Clone(tx.table.Metadata.Configuration)
	lastID := tx.table.number(propMaxColumnID, 0, 0)
	adopt := func(added Type) Type { return added }
	if tx.table.ColumnMapping() {
		adopt = func(added Type) Type { return withMapping(added, &lastID) }
	} else if err := checkUnmappedNames(wider); err != nil {
		return err
	}
	schema := grafter{tx.table, adopt}.graft(structOf(tx.table.Schema), structOf(wider), nil, nil).Fields
	if tx.table.ColumnMapping() {
		config[propMaxColumnID] = strconv.FormatInt(lastID, 10)
	}
	if tx.table.IsIceberg() {
		schema = icebergSchema(schema, config, lastID).Fields
	}
	return tx.amend(schema, config)
}

// grafter evolves a table's schema. What it adds passes through adopt.
type grafter struct {
	table *Table
	adopt func(Type) Type
}

// graft copies a type, with what only wider has. Path leads from the field that holds the type to it.
func (g grafter) graft(t, wider Type, holder *Field, path []string) Type {
	if t.Name == "void" {
		return g.adopt(wider)
	}
	if t.Name != wider.Name && g.table.CanWiden(t, wider) {
		holder.NoteWidening(t, wider, strings.Join(path, "."))
		return wider
	}
	step := "element"
	if t.Key != nil {
		t.Key, step = new(g.graft(*t.Key, *wider.Key, holder, append(slices.Clip(path), "key"))), "value"
	}
	if t.Element != nil {
		t.Element = new(g.graft(*t.Element, *wider.Element, holder, append(slices.Clip(path), step)))
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		field.Metadata = cloneMap(field.Metadata)
		grafted := g.graft(field.Type, wider.Fields[i].Type, &field, nil)
		field.Type = grafted
		t.Fields[i] = field
	}
	t.Fields = append(t.Fields, g.adopt(structOf(wider.Fields[len(t.Fields):])).Fields...)
	return t
}

func (tx *Transaction) amend(schema []Field, config map[string]string) error {
	text, err := json.Marshal(structOf(schema))
	if err != nil {
		return err
	}
	metadata := tx.table.Metadata
	metadata.SchemaString, metadata.Configuration = string(text), config
	table, err := newTable(tx.table.Path, tx.table.Protocol, metadata)
	if err != nil {
		return err
	}
	outgrows := func(f feature) bool { return table.uses(f) && !tx.table.uses(f) && !table.Protocol.supports(f) }
	if slices.ContainsFunc(features, outgrows) {
		table.Protocol = protocolFor(table, table.Protocol, nil)
	}
	if err := table.checkPropertiesFitSchema(); err != nil {
		return err
	}
	if err := cmp.Or(table.checkWrite(), table.checkIceberg(tx.table)); err != nil {
		return err
	}
	tx.amended = tx.amended || !tx.defines()
	tx.table = table
	return nil
}
