package objects

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tarn/internal/delta"
	"tarn/internal/sql/analyzer"
	"tarn/internal/sql/plan"
	"tarn/internal/sql/snowflake/typename"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/syntax"
	"tarn/internal/sql/token"
	"tarn/internal/sql/types"
	metastorev1 "tarn/proto/tarn/metastore/v1"
)

func (a *alteration) addElements(add *syntax.AddElements) error {
	keys := add.Keys
	for _, column := range add.Columns {
		a.operation = "ADD COLUMNS"
		if exists := findColumn(a.columns, a.properties, column.Name) >= 0; exists && column.IfNotExists {
			continue
		} else if exists {
			return sqlerr.At(column.Pos(), columnExists, "column '%s' already exists", Spell(column.Name))
		}
		isPrimary := slices.ContainsFunc(column.Keys, func(key syntax.TableKey) bool { return key.Kind == syntax.PrimaryKey })
		column.Type, column.NotNull = a.ColumnType(column.Type), column.NotNull || isPrimary
		if err := a.addColumn(column.Column); err != nil {
			return err
		}
		keys = append(keys, column.Keys...)
	}
	return a.addKeys(a.keyedTable, keys)
}

func (a *alteration) addColumn(column syntax.Column) (err error) {
	if a.isIceberg {
		if column, err = asIcebergColumn(column); err != nil {
			return err
		}
	}
	a.columns = append(a.columns, column.Field)
	if err := checkDistinct(a.columns); err != nil {
		return err
	}
	field, err := a.defineColumn(a.full, column)
	if err != nil {
		return err
	}
	fill, err := a.fillOf(column)
	if err != nil {
		return err
	}
	if delta.NeedsMapping([]delta.Field{field}) {
		err = a.draft.MapColumns()
	}
	a.draft.Schema, a.fills = append(a.draft.Schema, field), append(a.fills, fill)
	return err
}

// fillOf gives the value that the table's rows get in a new column.
func (a *alteration) fillOf(column syntax.Column) (plan.Expr, error) {
	null := plan.Null(column.Type.Plain())
	isDrawn := column.Identity != nil || column.Default != nil && analyzer.SequenceOf(column.Default.Expr) != nil
	switch {
	case column.Default == nil && !isDrawn && !column.NotNull:
		return null, nil
	case column.Default != nil && !isDrawn && !analyzer.IsLiteralDefault(column.Default):
		return nil, sqlerr.At(column.Pos(), invalidDefault, "Invalid column default expression [%s].", column.Default.Text)
	}
	hasRows, err := a.hasRows(func([]*plan.Column) plan.Expr { return plan.Bool(true) })
	switch {
	case err != nil || !hasRows:
		return null, err
	case isDrawn:
		return nil, sqlerr.At(column.Pos(), unsupported, "Cannot add column '%s' with non-constant default to non-empty table '%s'.", Spell(column.Name), Spell(a.full[2]))
	case column.Default == nil:
		return nil, sqlerr.At(column.Pos(), nullInNotNull,
			"Non-nullable column '%s' cannot be added to non-empty table '%s' unless it has a non-null default value.", Spell(column.Name), Spell(a.full[2]))
	}
	a.rewrites = true // Delta has no value for a column that a file lacks but NULL.
	return a.Analyzer.DefaultValue(a.full, column.Field, column.Default)
}

func (a *alteration) dropColumns(drop *syntax.DropColumns) error {
	a.operation = "DROP COLUMNS"
	for _, name := range drop.Columns {
		i, err := needColumn(a.columns, a.properties, name)
		switch {
		case err != nil && drop.IfExists:
			continue
		case err != nil:
			return err
		case len(a.columns) == 1:
			return sqlerr.At(name.Pos(), cannotPerform, "cannot drop the only column of the table '%s'", Spell(a.full[2]))
		}
		if err := a.follow(a.columns[i].Name, ""); err != nil {
			return err
		}
		a.columns, a.draft.Schema = slices.Delete(a.columns, i, i+1), slices.Delete(a.draft.Schema, i, i+1)
	}
	return nil
}

func (a *alteration) renameColumn(rename *syntax.RenameColumn) error {
	a.operation = "RENAME COLUMN"
	i, err := needColumn(a.columns, a.properties, rename.Column)
	if err != nil {
		return err
	}
	if findColumn(a.columns, a.properties, rename.To) >= 0 {
		return taken([]string{rename.To})
	}
	if err := a.follow(a.columns[i].Name, rename.To); err != nil {
		return err
	}
	a.columns[i].Name, a.draft.Schema[i].Name = rename.To, rename.To
	return checkDistinct(a.columns)
}

// follow prepares for a column to have a new name, or to be dropped if that is empty.
func (a *alteration) follow(name, newName string) error {
	if err := a.checkNoDeltaRule(name, newName == ""); err != nil {
		return err
	}
	clustering := ClusteringKeys(a.properties)
	for i, text := range clustering {
		if clustering[i] = withColumnRenamed(text, name, newName); clustering[i] != text && newName == "" {
			return sqlerr.New(cannotPerform, "Cannot drop column '%s' which belongs to a clustering key", Spell(name))
		}
	}
	a.given[ClusterByProperty] = spellList(clustering)
	a.keys = slices.DeleteFunc(a.keys, func(key Key) bool {
		i := slices.Index(key.Columns, name)
		if i >= 0 {
			key.Columns[i] = newName
		}
		return i >= 0 && newName == ""
	})
	a.draft.FollowColumn([]string{name}, newName)
	a.followers.Columns = append(a.followers.Columns, &metastorev1.ColumnChange{Name: name, NewName: newName})
	return a.draft.MapColumns()
}

// checkNoDeltaRule refuses to change a column of a table that has rules which Snowflake lacks, since they may read it.
func (a *alteration) checkNoDeltaRule(name string, changesValues bool) error {
	hasRule := slices.ContainsFunc(a.draft.Schema, func(field delta.Field) bool { return field.Generation() != "" })
	for key := range a.properties {
		hasRule = hasRule || strings.HasPrefix(key, delta.CheckProperty(""))
	}
	if hasRule || changesValues && slices.Contains(a.draft.PartitionColumns, name) {
		return sqlerr.Missing(a.at.Pos(), "this change of the column %s, in a table with Databricks' CHECK constraints, generated columns or partitions", Spell(name))
	}
	return nil
}

// withColumnRenamed respells a column in the text of an expression.
func withColumnRenamed(text, name, newName string) string {
	var changed strings.Builder
	scanner, copied := token.NewScanner(reader.Tokens(), text), 0
	for tok := scanner.Next(); tok.Kind != token.EOF; tok = scanner.Next() {
		isName := tok.Kind == token.Word && strings.EqualFold(tok.Key, name) || tok.Kind == token.QuotedName && tok.Value() == name
		if isName && !strings.HasPrefix(strings.TrimSpace(text[tok.End():]), "(") {
			changed.WriteString(text[copied:tok.Offset] + Spell(newName))
			copied = tok.End()
		}
	}
	return changed.String() + text[copied:]
}

func (a *alteration) alterColumns(changes []syntax.ColumnChange) error {
	a.operation = "CHANGE COLUMN"
	for _, change := range changes {
		i, err := needColumn(a.columns, a.properties, change.Column)
		if err == nil {
			err = a.alterColumn(i, change)
		}
		if err != nil {
			return sqlerr.Locate(err, change.Column.Pos())
		}
	}
	return nil
}

func (a *alteration) alterColumn(i int, change syntax.ColumnChange) error {
	field := &a.draft.Schema[i]
	switch {
	case change.Comment != nil:
		a.columns[i].Comment = *change.Comment
		field.SetComment(*change.Comment)
	case change.DropDefault:
		field.SetDefault("")
		field.DropIdentity()
	case change.Default != nil && (analyzer.SequenceOf(change.Default.Expr) == nil || sequenceOfDefault(*field) == nil && field.Counter() == nil):
		return sqlerr.New(unsupported, "Unsupported feature 'Alter Column Set Default'.")
	case change.Default != nil:
		_, err := a.setDefault(a.full, field, syntax.Column{Place: change.Column.Place, Field: a.columns[i], Default: change.Default})
		return err
	case change.NotNull != nil:
		return a.setNotNull(i, *change.NotNull)
	default:
		return a.changeType(i, a.ColumnType(*change.Type))
	}
	return nil
}

// sequenceOfDefault gives the name of the sequence whose NEXTVAL is a field's default, or nil.
func sequenceOfDefault(field delta.Field) []string {
	parsed, err := reader.ParseExpr(field.SnowflakeDefault())
	if err != nil {
		return nil
	}
	return analyzer.SequenceOf(parsed)
}

func (a *alteration) setNotNull(i int, notNull bool) error {
	if notNull && !a.columns[i].NotNull {
		hasNull, err := a.hasRows(func(columns []*plan.Column) plan.Expr {
			return plan.Apply(types.Boolean, "$1 IS NULL", columns[i].Ref())
		})
		if err != nil {
			return err
		}
		if hasNull {
			return sqlerr.New(nullInNotNull, "Column '%s' contains null values. Not null constraint cannot be added.", Spell(a.columns[i].Name))
		}
	}
	a.columns[i].NotNull, a.draft.Schema[i].Nullable = notNull, !notNull
	return nil
}

// changeType allows what Snowflake does: a longer VARCHAR, and a NUMBER of another precision that holds the values.
func (a *alteration) changeType(i int, to types.Type) error {
	column, field := &a.columns[i], &a.draft.Schema[i]
	old, wanted := typename.Of(column.Type), typename.Of(to)
	refuse := func(why string) error {
		return sqlerr.New(cannotChangeType, "cannot change column %s from type %s to %s%s", Spell(column.Name), old.SQL, wanted.SQL, why)
	}
	switch {
	case a.isIceberg && !column.Type.Equal(to):
		stored, err := storedField(types.Field{Name: column.Name, Type: to})
		if err != nil || !field.Promote(stored.Type) {
			return cmp.Or(err, refuse(" in an Iceberg table."))
		}
		column.Type = to
		return nil
	case old == wanted:
		return nil
	case old.Base != wanted.Base || !to.IsFixed() && to.Kind != types.KindString:
		return refuse("")
	case old.Scale != wanted.Scale:
		return refuse(" because changing the scale of a number is not supported.")
	case old.Length > wanted.Length:
		return refuse(" because reducing the byte-length of a varchar is not supported.")
	}
	if to.IsFixed() {
		if err := a.checkNoDeltaRule(column.Name, true); err != nil {
			return err
		}
		a.rewrites = true // Type widening would shut delta-rs out.
	}
	column.Type = to
	stored, err := storedField(*column)
	delete(field.Metadata, delta.CharVarcharKey)
	maps.Copy(field.Metadata, stored.Metadata)
	field.Type = stored.Type
	return err
}
