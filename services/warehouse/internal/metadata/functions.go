package metadata

import (
	"maps"
	"slices"

	"tarn/internal/sql/functions"
	"tarn/internal/sql/syntax"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	"tarn/services/warehouse/internal/namepattern"
)

// function is one that can be called. A built-in or temporary one has no catalog and no schema.
type function struct {
	catalog, schema, name string
	comment               string
	returnsTable          bool
}

// resultCode is JDBC's functionNoTable or functionReturnsTable.
func (f function) resultCode() int32 {
	if f.returnsTable {
		return 2
	}
	return 1
}

func (f function) specificName() string {
	if f.schema == "" {
		return f.name
	}
	return f.catalog + "." + f.schema + "." + f.name
}

// functions gives those that match. As in Spark, the built-in and temporary ones belong to every scope.
func (s Source) functions(in scope, matches namepattern.Matcher, which syntax.FunctionScope) ([]function, error) {
	var found []function
	var err error
	if which != syntax.UserFunctions {
		for _, name := range functions.Names() {
			builtIn, _ := functions.Lookup(name)
			found = append(found, function{name: name, returnsTable: builtIn.Kind == functions.Generator})
		}
	}
	if which != syntax.SystemFunctions {
		var own []function
		own, err = s.userFunctions(in)
		found = append(found, own...)
	}
	return slices.DeleteFunc(found, func(f function) bool { return !matches(f.name) }), err
}

func (s Source) userFunctions(in scope) ([]function, error) {
	var found []function
	for _, name := range slices.Sorted(maps.Keys(s.TemporaryFunctions)) {
		found = append(found, function{name: name, returnsTable: s.TemporaryFunctions[name]})
	}
	err := s.eachSchema(in, func(catalog, schema string) error {
		reply, err := s.Metastore.ListFunctions(s.Context, &metastorev1.ListFunctionsRequest{Catalog: catalog, Schema: schema})
		for _, stored := range reply.GetFunctions() {
			if !stored.GetProcedure() {
				found = append(found, function{catalog, schema, stored.GetName().GetName(), stored.GetComment(), len(stored.GetReturnColumns()) > 0})
			}
		}
		return err
	})
	return found, err
}
