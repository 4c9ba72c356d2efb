package metadata

import (
	"cmp"
	"slices"
	"strings"

	"tarn/internal/sql/sqlerr"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/warehouse/internal/namepattern"
)

// JDBC's codes for the rules that every key has.
const (
	noAction          = int32(3)
	initiallyDeferred = int32(5)
)

// keyColumn is one column of a primary or foreign key.
type keyColumn struct {
	table *metastorev1.Name
	key   *metastorev1.Key
	index int
}

func (k keyColumn) name() string { return k.key.GetColumns()[k.index] }

// sequence counts from 1.
func (k keyColumn) sequence() int32 { return int32(k.index + 1) }

// own gives the catalog, schema, table and name of the column.
func (k keyColumn) own() []any {
	return []any{k.table.GetCatalog(), k.table.GetSchema(), k.table.GetName(), k.name()}
}

// parent is own for the column that a foreign key refers to.
func (k keyColumn) parent() []any {
	table := k.key.GetParent()
	return []any{table.GetCatalog(), table.GetSchema(), table.GetName(), k.key.GetParentColumns()[k.index]}
}

func keyColumns(table *metastorev1.Table, foreign bool) []keyColumn {
	var found []keyColumn
	for _, key := range table.GetKeys() {
		if (key.GetParent() != nil) != foreign {
			continue
		}
		for i := range key.GetColumns() {
			found = append(found, keyColumn{table.GetName(), key, i})
		}
	}
	return found
}

// table finds one by name, by default in the session's catalog and schema. A system table gives nil, which has no keys.
func (s Source) table(names *warehousev1.MetadataNames) (*metastorev1.Table, error) {
	if names.GetName() == "" {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "Listing keys needs the name of a table.")
	}
	return s.Table([]string{cmp.Or(names.GetCatalog(), s.Catalog), cmp.Or(names.GetSchema(), s.Schema), names.GetName()})
}

// references gives the foreign keys of one table, those that refer to one, or those between two.
func (s Source) references(child, parent *warehousev1.MetadataNames) ([]keyColumn, error) {
	var found []keyColumn
	if child.GetName() != "" {
		table, err := s.table(child)
		if err != nil {
			return nil, err
		}
		found = keyColumns(table, true)
	} else {
		table, err := s.table(parent)
		if table == nil {
			return nil, err
		}
		name := table.GetName()
		parent = &warehousev1.MetadataNames{Catalog: &name.Catalog, Schema: &name.Schema, Name: &name.Name}
		if found, err = s.allReferences(); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(found, func(k keyColumn) bool { return !fits(k.table, child) || !fits(k.key.GetParent(), parent) }), nil
}

func (s Source) allReferences() ([]keyColumn, error) {
	catalogs, err := s.catalogs(namepattern.All)
	if err != nil {
		return nil, err
	}
	relations, err := s.relations(scope{catalogs, namepattern.All}, namepattern.All)
	var found []keyColumn
	for _, r := range relations {
		found = append(found, keyColumns(r.record, true)...)
	}
	return found, err
}

// fits reports whether a name has the parts that are given.
func fits(name *metastorev1.Name, given *warehousev1.MetadataNames) bool {
	same := func(part, wanted string) bool { return wanted == "" || strings.EqualFold(part, wanted) }
	return same(name.GetCatalog(), given.GetCatalog()) && same(name.GetSchema(), given.GetSchema()) && same(name.GetName(), given.GetName())
}
