package syntax

import (
	"strings"
	"time"

	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/token"
)

var joinPhrases = []struct {
	phrase string
	kind   JoinKind
}{
	{"INNER", InnerJoin}, {"CROSS", CrossJoin},
	{"LEFT SEMI", SemiJoin}, {"SEMI", SemiJoin}, {"LEFT ANTI", AntiJoin}, {"ANTI", AntiJoin},
	{"LEFT OUTER", LeftJoin}, {"LEFT", LeftJoin}, {"RIGHT OUTER", RightJoin}, {"RIGHT", RightJoin},
	{"FULL OUTER", FullJoin}, {"FULL", FullJoin},
}

// from reads what follows FROM. As in Spark, a comma binds as tightly as JOIN,
// so that a, b JOIN c joins c to both.
func (p *parser) from() Relation {
	outer := p.startChain()
	left := p.joins(p.relationPrimary())
	for p.accept(",") {
		left = &Join{Place: Place(left.Pos()), Kind: CrossJoin, Left: left, Right: p.relationPrimary()}
		p.grow()
		left = p.joins(left)
	}
	left = p.lateralViews(left)
	p.endChain(outer)
	return left
}

func (p *parser) joins(left Relation) Relation {
	if p.inSnowflake() {
		return p.snowflakeJoins(left)
	}
	for {
		left = p.pivots(left)
		p.refuseRelationClauses()
		join := p.joinKeywords()
		if join == nil {
			return left
		}
		left = p.joinRest(join, left)
		p.grow()
	}
}

// joinRest reads what follows JOIN.
func (p *parser) joinRest(join *Join, left Relation) Relation {
	at := join.Place
	join.Place, join.Left, join.Right = Place(left.Pos()), left, p.relationPrimary()
	if !join.Natural {
		if join.On = p.exprAfter("ON"); join.On == nil && p.accept("USING") {
			join.Using = p.identList()
		}
	}
	p.checkJoin(at, join)
	return join
}

// joinKeywords reads up to and including JOIN, or gives nil if no join comes next.
func (p *parser) joinKeywords() *Join {
	if !p.grammar.joinWords[p.tok.Key] {
		return nil
	}
	start := p.tok
	join := &Join{Place: p.place(), Kind: InnerJoin, Natural: p.accept("NATURAL")}
	for _, candidate := range joinPhrases {
		if p.accept(candidate.phrase) {
			join.Kind = candidate.kind
			break
		}
	}
	if p.tok.Offset == start.Offset && !p.at("JOIN") {
		return nil
	}
	p.expect("JOIN")
	return join
}

func (p *parser) checkJoin(at Place, join *Join) {
	lateral, keepsRight := isLateral(join.Right), join.Kind == RightJoin || join.Kind == FullJoin
	filters := join.Kind == SemiJoin || join.Kind == AntiJoin
	switch {
	case join.Natural && join.Kind == CrossJoin:
		p.fail(at, sqlerr.IncompatibleJoinTypes, "A join cannot be both NATURAL and CROSS.")
	case lateral && join.Natural:
		p.fail(at, sqlerr.IncompatibleJoinTypes, "A join cannot be both LATERAL and NATURAL.")
	case lateral && join.Using != nil:
		p.fail(at, sqlerr.UnsupportedFeature.Sub("LATERAL_JOIN_USING"), "A LATERAL join cannot have USING.")
	case lateral && (keepsRight || filters):
		p.fail(at, sqlerr.InvalidLateralJoinType, "A %s join cannot be LATERAL; an inner, cross or left one can.", join.Kind)
	}
}

func isLateral(relation Relation) bool {
	switch relation := relation.(type) {
	case *DerivedTable:
		return relation.Lateral
	case *TableFunction:
		return relation.Lateral
	}
	return false
}

func (p *parser) relationPrimary() Relation {
	if p.inSnowflake() {
		return p.reshaped(p.snowflakeRelation())
	}
	at := p.place()
	switch {
	case p.at("LATERAL") && p.startsOperand(1):
		return p.lateral()
	case p.at("("):
		return p.parenRelation()
	case p.at("VALUES") && p.startsQuery(0):
		return p.values()
	case p.atStream():
		return p.stream()
	case p.atMisplacedClause():
		p.unexpected()
	}
	name := p.objectName()
	if p.at("(") {
		return &TableFunction{Place: at, Call: p.tableCall(name), Alias: p.relationAlias()}
	}
	table := &Table{Place: at, Name: name}
	p.timeTravel(table)
	return p.sampled(table, &table.Alias)
}

// atStream tells STREAM before a table from a table of that name.
func (p *parser) atStream() bool {
	return p.at("STREAM") && p.startsOperand(1) && !p.grammar.joinWords[p.peek(1).Key] &&
		!p.at("STREAM VERSION AS", "STREAM TIMESTAMP AS", "STREAM TABLESAMPLE (", "STREAM PIVOT (", "STREAM UNPIVOT (")
}

func (p *parser) lateral() Relation {
	at := Place(p.next().Pos)
	if p.at("(") {
		return &DerivedTable{Place: at, Lateral: true, Query: p.parenQuery(), Alias: p.relationAlias()}
	}
	return &TableFunction{Place: at, Lateral: true, Call: p.tableCall(p.objectName()), Alias: p.relationAlias()}
}

func (p *parser) tableCall(name *Name) *Call {
	call := &Call{Place: name.Place, Name: name}
	if !p.accept("( )") {
		call.Args = parenList(p, p.argument)
	}
	return call
}

// parenRelation reads a query or a join in parentheses, and its alias.
func (p *parser) parenRelation() Relation {
	at := Place(p.next().Pos)
	if p.at("DESCRIBE", "DESC", "SHOW") && isName(p.peek(1)) && !p.atHistory() {
		p.missing(p.place(), "%s as a subquery", p.tok.Key)
	}
	var inner Relation
	if p.startsQuery(0) || p.atHistory() {
		inner = &DerivedTable{Place: at, Query: p.query()}
	} else {
		inner = p.nestedRelation(at)
	}
	p.expect(")")
	if p.atSample() && !p.inSnowflake() {
		inner = p.sample(inner)
	}
	alias := p.relationAlias()
	if alias == nil {
		return inner
	}
	if query := bareQuery(inner); query != nil {
		return &DerivedTable{Place: at, Query: query, Alias: alias}
	}
	return &DerivedTable{Place: at, Query: &Query{Place: at, Body: selectAll(inner)}, Alias: alias}
}

// nestedRelation reads a join, or a query whose first operand is in parentheses.
func (p *parser) nestedRelation(at Place) Relation {
	p.enter()
	outer := p.startChain()
	inner := p.relationPrimary()
	if first := bareQuery(inner); first != nil && p.continuesQuery() {
		inner = &DerivedTable{Place: at, Query: p.queryAfter(first)}
	} else {
		inner = p.joins(inner)
	}
	p.endChain(outer)
	p.leave()
	return inner
}

// bareQuery gives the query of a relation that is nothing but one in parentheses.
func bareQuery(relation Relation) *Query {
	if derived, ok := relation.(*DerivedTable); ok && derived.Alias == nil && !derived.Lateral {
		return derived.Query
	}
	return nil
}

func (p *parser) relationAlias() *Alias {
	p.refuseRelationClauses()
	if p.atPivot() || p.atSample() {
		return nil
	}
	return p.tableAlias()
}

func (p *parser) refuseRelationClauses() {
	if p.inSnowflake() {
		p.refuse("%s", "MATCH_RECOGNIZE (", "RESAMPLE (")
		return
	}
	p.refuse("%s", "TABLESAMPLE SYSTEM (", "MATCH_RECOGNIZE (", "WITH ORDINALITY")
	switch {
	case p.at("WITH ("):
		p.missing(p.place(), "a table's options (WITH)")
	case p.at("WATERMARK") && p.peek(2).Key == "DELAY":
		p.missing(p.place(), "WATERMARK")
	}
}

func (p *parser) timeTravel(table *Table) {
	switch {
	case p.inSnowflake():
		table.At = p.timePoint()
	case p.accept("VERSION AS OF", "FOR VERSION AS OF", "SYSTEM_VERSION AS OF", "FOR SYSTEM_VERSION AS OF"):
		table.Version = p.value()
	case p.accept("TIMESTAMP AS OF", "FOR TIMESTAMP AS OF", "SYSTEM_TIME AS OF", "FOR SYSTEM_TIME AS OF"):
		table.Timestamp = p.value()
	case p.accept("@"):
		p.shortTimeTravel(table)
	}
}

// shortTimeTravel reads v123, or a time as yyyyMMddHHmmssSSS.
func (p *parser) shortTimeTravel(table *Table) {
	const layout = "20060102150405"
	at, tok := p.place(), p.next()
	if version, ok := strings.CutPrefix(tok.Key, "V"); ok && isDigits(version) {
		p.checkPrecision(at, len(version))
		table.Version = &Literal{Place: at, Kind: IntegerLiteral, Text: version}
		return
	}
	if tok.Kind != token.Number || len(tok.Text) != len(layout)+3 {
		p.unexpectedToken(tok)
	}
	moment, err := time.Parse(layout+".000", tok.Text[:len(layout)]+"."+tok.Text[len(layout):])
	if err != nil {
		p.unexpectedToken(tok)
	}
	table.Timestamp = &Literal{Place: at, Kind: StringLiteral, Text: moment.Format(time.DateTime + ".000")}
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (p *parser) lateralViews(input Relation) Relation {
	if p.inSnowflake() {
		return input
	}
	for at := p.place(); p.accept("LATERAL VIEW"); at = p.place() {
		view := &LateralView{Place: at, Input: input, Outer: p.acceptBeforeName("OUTER")}
		view.Call = p.tableCall(p.objectName())
		view.Alias = &Alias{Place: p.place()}
		if !p.at("AS") {
			if !p.atBareAlias() {
				p.unexpected()
			}
			view.Alias.Name = p.ident().Name
		}
		if p.accept("AS") || p.atBareAlias() && !p.grammar.joinWords[p.tok.Key] && !p.atPivot() {
			view.Alias.Columns = commaList(p, p.ident)
		}
		if p.atPivot() {
			p.fail(p.place(), sqlerr.NotAllowedInFrom.Sub("LATERAL_WITH_"+p.tok.Key), "Not allowed in the FROM clause: LATERAL together with %s.", p.tok.Key)
		}
		p.grow()
		input = view
	}
	return input
}
