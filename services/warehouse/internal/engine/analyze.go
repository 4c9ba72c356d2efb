package engine

import (
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/syntax"
)

// analyze only checks its names: the statistics that plan a query are in the log, and every write keeps them.
func (r *run) analyze(statement *syntax.Analyze) error {
	if statement.Table == nil {
		return r.requireSchema(statement.Schema)
	}
	t, err := r.target(statement.Table, "ANALYZE TABLE")
	if err != nil {
		return err
	}
	var names []string
	for _, field := range t.fields() {
		names = append(names, field.Name)
	}
	for _, column := range statement.Columns {
		if indexOfName(names, column.Name) < 0 {
			return sqlerr.Locate(unresolvedColumn([]string{column.Name}, names), column.Pos())
		}
	}
	return nil
}

// requireSchema fails unless a schema exists. Without a name it is the current one.
func (r *run) requireSchema(name *syntax.Name) (err error) {
	schema := &securable{kind: syntax.SchemaObject, name: []string{r.session.in.Catalog, r.session.in.Schema}}
	if name != nil {
		if schema.name, err = r.fullName(name, 2); err != nil {
			return err
		}
	}
	return catalogError(r.load(schema), schema.name)
}
