package syntax

// Analyze is ANALYZE TABLE, or without a Table, ANALYZE TABLES.
type Analyze struct {
	Place
	// Schema is nil for the current one.
	Table, Schema *Name
	// Columns are those of FOR COLUMNS.
	Columns []Ident
}

func (*Analyze) statement() {}

func (p *parser) analyzeTables(at Place) Statement {
	analyze := &Analyze{Place: at, Schema: p.container()}
	p.expect("COMPUTE STATISTICS")
	p.accept("NOSCAN")
	return analyze
}

func (p *parser) analyzeTable(at Place) Statement {
	analyze := &Analyze{Place: at, Table: p.objectName()}
	p.refuse("ANALYZE TABLE ... %s", "PARTITION", "COMPUTE DELTA STATISTICS", "COMPUTE STORAGE METRICS", "DROP")
	p.expect("COMPUTE STATISTICS")
	if !p.accept("NOSCAN", "FOR ALL COLUMNS") && p.accept("FOR COLUMNS") {
		analyze.Columns = commaList(p, p.ident)
	}
	return analyze
}
