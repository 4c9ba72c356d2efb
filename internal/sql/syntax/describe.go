package syntax

import (
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/token"
)

func (p *parser) describe(at Place) Statement {
	// Alone or before a dot, each of these keywords is a table's name.
	if after := p.peek(1); after.Kind == token.EOF || after.Key == ";" || after.Key == "." {
		return p.describeTable(at)
	}
	p.refuse("the statement DESCRIBE %s", p.grammar.missingDescriptions...)
	switch kind := objectKinds[p.tok.Key]; {
	case p.accept("HISTORY"):
		return p.describeHistory(at)
	case p.accept("DETAIL"):
		return &DescribeDetail{Place: at, Table: p.tableOrPath()}
	case p.accept("QUERY") || p.at("(") || p.startsQuery(0) && !p.at("TABLE"):
		return &DescribeQuery{Place: at, Query: p.query()}
	case kind != "" && kind != TableObject && kind != ViewObject:
		p.next()
		return p.describeObject(&DescribeObject{Place: at, Kind: kind})
	}
	return p.describeTable(at)
}

func (p *parser) describeTable(at Place) Statement {
	p.acceptBeforeName("TABLE")
	describe := &Describe{Place: at, Extended: p.acceptBeforeName("EXTENDED", "FORMATTED"), Table: p.objectName()}
	p.refuse("DESCRIBE TABLE ... %s", "PARTITION (")
	if isName(p.tok) && !p.at("AS JSON") {
		describe.Column = p.dottedName()
	}
	describe.AsJSON = p.accept("AS JSON")
	switch {
	case describe.AsJSON && !describe.Extended:
		p.fail(at, sqlerr.DescribeJSONNotExtended, "DESCRIBE TABLE ... AS JSON needs EXTENDED or FORMATTED.")
	case describe.AsJSON && describe.Column != nil:
		p.fail(at, sqlerr.UnsupportedFeature.Sub("DESC_TABLE_COLUMN_JSON"), "The feature is not supported: DESCRIBE of one column AS JSON.")
	}
	return describe
}

func (p *parser) describeHistory(at Place) *DescribeHistory {
	return &DescribeHistory{Place: at, Table: p.tableOrPath(), Limit: p.integerLimit()}
}

func (p *parser) integerLimit() *int {
	if p.accept("LIMIT") {
		return new(p.integer())
	}
	return nil
}

func (p *parser) tableOrPath() *Name {
	if p.tok.Kind == token.String {
		return &Name{Place: p.place(), Parts: []string{"delta", p.stringValue()}, Quoted: true}
	}
	return p.objectName()
}

func (p *parser) describeObject(describe *DescribeObject) Statement {
	describe.Extended = describe.Kind != VolumeObject && p.acceptBeforeName("EXTENDED")
	if describe.Kind == FunctionObject && p.tok.Kind == token.String {
		describe.Name = &Name{Place: p.place(), Parts: []string{p.stringValue()}, Quoted: true}
	} else {
		describe.Name = p.objectName()
	}
	return describe
}

func (p *parser) atHistory() bool { return p.at("DESCRIBE HISTORY", "DESC HISTORY") }

// historyQuery reads DESCRIBE HISTORY where a query may stand.
func (p *parser) historyQuery() *Query {
	at := p.place()
	p.skip(2)
	return &Query{Place: at, Body: selectAll(p.describeHistory(at))}
}

// showDetails reads a SHOW that tells more than names, or gives nil if none comes next.
func (p *parser) showDetails(at Place) Statement {
	switch {
	case p.accept("CREATE TABLE"):
		show := &ShowCreate{Place: at, Table: p.objectName()}
		p.refuse("SHOW CREATE TABLE ... %s", "AS SERDE")
		return show
	case p.accept("TABLE EXTENDED"):
		show := &ShowExtended{Place: at, In: p.container()}
		p.expect("LIKE")
		show.Pattern = p.stringValue()
		p.refuse("SHOW TABLE EXTENDED ... %s", "PARTITION (")
		return show
	case p.accept("PARTITIONS"):
		show := &ShowPartitions{Place: at, Table: p.objectName()}
		if p.accept("PARTITION") {
			show.Partition = parenList(p, func() PartitionValue {
				value := PartitionValue{Place: p.place(), Column: p.ident().Name}
				p.expect("=")
				value.Value = p.value()
				return value
			})
		}
		return show
	case p.accept("CURRENT SCHEMA", "CURRENT DATABASE", "CURRENT NAMESPACE"):
		return &ShowCurrent{Place: at}
	}
	return nil
}

func (p *parser) listFiles(at Place) Statement {
	p.refuse("the statement LIST %s", "ARCHIVE", "ARCHIVES", "FILE", "FILES", "JAR", "JARS")
	list := &ListFiles{Place: at, Location: p.stringValue()}
	if p.accept("WITH ( CREDENTIAL") {
		list.Credential = p.objectName()
		p.expect(")")
	}
	list.Limit = p.integerLimit()
	return list
}
