package metadata

import (
	"slices"
	"strconv"
	"strings"

	"tarn/internal/sql/syntax"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	"tarn/services/warehouse/internal/describe"
	"tarn/services/warehouse/internal/namepattern"
)

// Show answers SHOW ... IN CATALOG or IN ALL CATALOGS. If the catalog is missing, the error is the metastore's.
func (s Source) Show(statement *syntax.ShowInCatalog) (*describe.Result, error) {
	catalogs, err := s.catalogsNamed(statement.Catalog)
	if err != nil {
		return nil, err
	}
	in, name := scope{catalogs, namepattern.Show(statement.Schema)}, namepattern.Show(statement.Pattern)
	switch statement.Listed {
	case syntax.ListedSchemas:
		return s.schemas(scope{catalogs, name}, "databaseName catalog")
	case syntax.ListedTables:
		return s.showTables(in, name)
	case syntax.ListedColumns:
		return s.showColumns(in, namepattern.Show(statement.Table), name)
	}
	return s.showFunctions(in, name, statement.Scope)
}

func (s Source) catalogsNamed(name *string) ([]string, error) {
	if name == nil {
		return s.catalogs(namepattern.All)
	}
	reply, err := s.Metastore.GetCatalog(s.Context, &metastorev1.GetCatalogRequest{Name: strings.ToLower(*name)})
	return []string{reply.GetCatalog().GetName()}, err
}

func (s Source) showTables(in scope, name namepattern.Matcher) (*describe.Result, error) {
	found, err := s.relations(in, name)
	result := layout("namespace tableName isTemporary:boolean information catalogName tableType remarks")
	for _, r := range found {
		result.add(r.schema, r.name, r.schema == "", nil, r.catalog, r.kind, s.comment(r))
	}
	return &result.Result, err
}

func (s Source) showColumns(in scope, table, name namepattern.Matcher) (*describe.Result, error) {
	found, err := s.columns(in, table, name)
	result := layout("col_name catalogName namespace tableName columnType columnSize:int decimalDigits:int radix:int " +
		"isNullable remarks ordinalPosition:int isAutoIncrement isGenerated")
	for _, c := range found {
		result.add(c.Name, c.of.catalog, c.of.schema, c.of.name, c.Type.String(), c.size(), c.digits(), radixOf(c.Type),
			strconv.FormatBool(!c.NotNull), describe.OrNull(c.Comment), c.index+1, strconv.FormatBool(c.Identity), strconv.FormatBool(c.Generated))
	}
	return &result.Result, err
}

func (s Source) showFunctions(in scope, name namepattern.Matcher, which syntax.FunctionScope) (*describe.Result, error) {
	found, err := s.functions(in, name, which)
	result := layout("functionName namespace catalogName remarks functionType:int specificName")
	for _, f := range found {
		result.add(f.name, f.schema, f.catalog, f.comment, f.resultCode(), f.specificName())
	}
	return &result.Result, err
}

// ShowKeys answers SHOW KEYS and SHOW FOREIGN KEYS.
func (s Source) ShowKeys(statement *syntax.ShowKeys) (*describe.Result, error) {
	table, err := s.Table(statement.Table)
	result := layout("catalogName namespace tableName col_name keySeq:int constraintName constraintType " +
		"parentCatalogName parentNamespace parentTableName parentColName updateRule:int deleteRule:int deferrability:int")
	for _, k := range keyColumns(table, statement.Foreign) {
		own := append(k.own(), k.sequence(), k.key.GetName())
		if statement.Foreign {
			result.add(slices.Concat(own, []any{"FOREIGN KEY"}, k.parent(), []any{noAction, noAction, initiallyDeferred})...)
		} else {
			result.add(append(own, "PRIMARY KEY")...)
		}
	}
	return &result.Result, err
}
