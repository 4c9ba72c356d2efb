package describe

// ColumnRules say where a column's value comes from when a row gives none.
type ColumnRules struct {
	// Default is SQL text, or empty.
	Default             string
	Identity, Generated bool
}

// RulesOf gives those of the column at an index.
func (t *Table) RulesOf(column int) ColumnRules {
	return ColumnRules{
		Default:   t.columnDefault(column),
		Identity:  t.noted(column, "delta.identity.start") != "",
		Generated: t.noted(column, "delta.generationExpression") != "",
	}
}

// YesOrNo spells a flag as the SQL standard's listings do.
func YesOrNo(is bool) string {
	if is {
		return "YES"
	}
	return "NO"
}
