package metadata

import (
	"cmp"
	"slices"
	"strings"

	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/syntax"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/warehouse/internal/describe"
	"tarn/services/warehouse/internal/namepattern"
)

// Call answers a metadata call, with JDBC's columns and order.
func (s Source) Call(call *warehousev1.MetadataCall) (*describe.Result, error) {
	names := cmp.Or(call.GetNames(), &warehousev1.MetadataNames{})
	switch call.GetKind() {
	case warehousev1.MetadataKind_METADATA_KIND_TYPES:
		return typeInfo(), nil
	case warehousev1.MetadataKind_METADATA_KIND_TABLE_TYPES:
		return oneColumn("TABLE_TYPE", []string{tableType, viewType}), nil
	case warehousev1.MetadataKind_METADATA_KIND_PRIMARY_KEYS:
		return s.getPrimaryKeys(names)
	case warehousev1.MetadataKind_METADATA_KIND_FOREIGN_KEYS:
		return s.getCrossReference(names, call.GetParent())
	}
	in, err := s.scopeOfCall(names)
	if err != nil {
		return nil, err
	}
	name := namepattern.JDBC(names.Name)
	switch call.GetKind() {
	case warehousev1.MetadataKind_METADATA_KIND_CATALOGS:
		return oneColumn("TABLE_CAT", in.catalogs), nil
	case warehousev1.MetadataKind_METADATA_KIND_SCHEMAS:
		return s.schemas(in, "TABLE_SCHEM TABLE_CATALOG")
	case warehousev1.MetadataKind_METADATA_KIND_TABLES:
		return s.getTables(in, name, call.GetTableTypes())
	case warehousev1.MetadataKind_METADATA_KIND_COLUMNS:
		return s.getColumns(in, name, namepattern.JDBC(call.Column))
	case warehousev1.MetadataKind_METADATA_KIND_FUNCTIONS:
		return s.getFunctions(in, name)
	}
	return nil, sqlerr.Missing(sqlerr.Pos{}, "the metadata call %s", call.GetKind())
}

func (s Source) scopeOfCall(names *warehousev1.MetadataNames) (in scope, err error) {
	in.schema = namepattern.All
	if names.GetSchema() != "" { // Spark takes an empty pattern of schemas for none.
		in.schema = namepattern.JDBC(names.Schema)
	}
	in.catalogs, err = s.catalogs(namepattern.JDBC(names.Catalog))
	return in, err
}

func oneColumn(name string, values []string) *describe.Result {
	result := layout(name)
	for _, value := range values {
		result.add(value)
	}
	return &result.Result
}

// schemas lists each with its catalog, in two columns of the given names.
func (s Source) schemas(in scope, columns string) (*describe.Result, error) {
	result := layout(columns)
	err := s.eachSchema(in, func(catalog, schema string) error {
		result.add(schema, catalog)
		return nil
	})
	return &result.Result, err
}

func (s Source) getTables(in scope, name namepattern.Matcher, kinds []string) (*describe.Result, error) {
	found, err := s.relations(in, name)
	slices.SortStableFunc(found, func(a, b relation) int { return strings.Compare(a.kind, b.kind) })
	result := layout("TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION")
	for _, r := range found {
		if len(kinds) == 0 || slices.ContainsFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, r.kind) }) {
			result.add(r.catalog, r.schema, r.name, r.kind, s.comment(r))
		}
	}
	return &result.Result, err
}

// getColumns counts positions from 0, as Spark does. The JDBC driver adds 1.
func (s Source) getColumns(in scope, table, name namepattern.Matcher) (*describe.Result, error) {
	found, err := s.columns(in, table, name)
	result := layout("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int BUFFER_LENGTH:tinyint " +
		"DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int " +
		"ORDINAL_POSITION:int IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:smallint IS_AUTO_INCREMENT")
	for _, c := range found {
		nullable := int32(1)
		if c.NotNull {
			nullable = 0
		}
		result.add(c.of.catalog, c.of.schema, c.of.name, c.Name, jdbcTypeOf(c.Type).code, c.Type.String(), c.size(), nil,
			c.digits(), radixOf(c.Type), nullable, c.Comment, describe.OrNull(c.Default), nil, nil, nil,
			c.index, describe.YesOrNo(!c.NotNull), nil, nil, nil, nil, describe.YesOrNo(c.Identity))
	}
	return &result.Result, err
}

func (s Source) getFunctions(in scope, name namepattern.Matcher) (*describe.Result, error) {
	found, err := s.functions(in, name, syntax.AllFunctions)
	result := layout("FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:int SPECIFIC_NAME")
	for _, f := range found {
		result.add(f.catalog, f.schema, f.name, f.comment, f.resultCode(), f.specificName())
	}
	return &result.Result, err
}

func (s Source) getPrimaryKeys(names *warehousev1.MetadataNames) (*describe.Result, error) {
	table, err := s.table(names)
	found := keyColumns(table, false)
	slices.SortFunc(found, func(a, b keyColumn) int { return strings.Compare(a.name(), b.name()) })
	result := layout("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME")
	for _, k := range found {
		result.add(append(k.own(), k.sequence(), k.key.GetName())...)
	}
	return &result.Result, err
}

func (s Source) getCrossReference(child, parent *warehousev1.MetadataNames) (*describe.Result, error) {
	found, err := s.references(child, parent)
	result := layout("PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME " +
		"KEY_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME DEFERRABILITY:int")
	for _, k := range found {
		rules := []any{k.sequence(), noAction, noAction, k.key.GetName(), k.key.GetParentKey(), initiallyDeferred}
		result.add(slices.Concat(k.parent(), k.own(), rules)...)
	}
	return &result.Result, err
}
