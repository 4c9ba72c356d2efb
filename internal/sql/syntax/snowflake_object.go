package syntax

import (
	"cmp"
	"slices"
	"strings"

	"tarn/internal/sql/token"
	"tarn/internal/sql/types"
)

// Snowflake's CREATE, ALTER, DROP, UNDROP, DESCRIBE, SHOW and COMMENT begin alike for every kind of object.

// Subject is the object that one of Snowflake's statements is about.
type Subject struct {
	Place
	Kind ObjectKind
	Name *Name
	// IfExists stands for IF NOT EXISTS in a CREATE.
	IfExists bool
	// Arguments tell overloads of a function or procedure apart. They are nil if no list is written.
	Arguments []types.Type
}

// About gives the subject of any statement that embeds one.
func (s Subject) About() Subject { return s }

// Creation is the start of a CREATE.
type Creation struct {
	Subject
	OrReplace bool
	// Modifiers are the words before the kind, with TEMPORARY for each of its synonyms.
	Modifiers []string
}

// Has reports whether a modifier was written.
func (c Creation) Has(modifier string) bool { return slices.Contains(c.Modifiers, modifier) }

// DropSubject is DROP.
type DropSubject struct {
	Subject
	Restrict bool
}

// UndropSubject is UNDROP.
type UndropSubject struct{ Subject }

// DescribeSubject is DESCRIBE.
type DescribeSubject struct {
	Subject
	Options Options
}

// RenameSubject is ALTER ... RENAME TO.
type RenameSubject struct {
	Subject
	To *Name
}

// CommentSubject is COMMENT ON.
type CommentSubject struct {
	Subject
	Comment string
}

// ShowSubjects is SHOW of the objects of one kind.
type ShowSubjects struct {
	Place
	Kind           ObjectKind
	Terse, History bool
	Like           *string
	// InKind is ACCOUNT, DATABASE, SCHEMA, TABLE or the like. It is empty if IN has only a name, or is absent.
	InKind           string
	In               *Name
	StartsWith, From string
	Limit            *int
}

func (*DropSubject) statement()     {}
func (*UndropSubject) statement()   {}
func (*DescribeSubject) statement() {}
func (*RenameSubject) statement()   {}
func (*CommentSubject) statement()  {}
func (*ShowSubjects) statement()    {}

// objectRule is the grammar of one kind of object. A verb whose function is nil is not implemented.
type objectRule struct {
	kind ObjectKind
	// phrase is how the kind is written, if not as itself.
	phrase string
	// plural follows SHOW.
	plural string
	// modifiers are those that CREATE takes.
	modifiers []string
	// hasArguments is true for a function or procedure.
	hasArguments bool
	// create reads what follows the name, and alter does too unless that is RENAME TO.
	create func(p *parser, head Creation) Statement
	alter  func(p *parser, head Subject) Statement
}

var snowflakeObjects []objectRule

// snowflakeObject adds a kind of object. Its file calls it from init.
func snowflakeObject(rule objectRule) {
	snowflakeObjects = append(snowflakeObjects, rule)
	snowflakeListing(rule.kind, rule.plural)
}

// snowflakeListing adds SHOW for a plural, such as PRIMARY KEYS, that needs no other statement.
func snowflakeListing(kind ObjectKind, plural string) {
	snowflakeStatement("SHOW "+plural, func(p *parser, at Place) Statement {
		return p.showSubjects(&ShowSubjects{Place: at, Kind: kind})
	})
	snowflakeStatement("SHOW TERSE "+plural, func(p *parser, at Place) Statement {
		return p.showSubjects(&ShowSubjects{Place: at, Kind: kind, Terse: true})
	})
}

func init() {
	snowflakeStatement("CREATE", (*parser).createSubject)
	snowflakeStatement("ALTER", (*parser).alterSubject)
	snowflakeStatement("DROP", func(p *parser, at Place) Statement {
		subject, _ := p.subjectOf(at, "DROP")
		return &DropSubject{Subject: subject, Restrict: !p.accept("CASCADE") && p.accept("RESTRICT")}
	})
	snowflakeStatement("UNDROP", func(p *parser, at Place) Statement {
		subject, _ := p.subjectOf(at, "UNDROP")
		return &UndropSubject{subject}
	})
	for _, verb := range []string{"DESCRIBE", "DESC"} {
		snowflakeStatement(verb, func(p *parser, at Place) Statement {
			subject, _ := p.subjectOf(at, "DESCRIBE")
			return &DescribeSubject{subject, p.options()}
		})
	}
	for _, opening := range []string{"COMMENT ON", "COMMENT IF EXISTS ON"} {
		snowflakeStatement(opening, func(p *parser, at Place) Statement {
			subject, _ := p.subjectOf(at, "COMMENT ON")
			subject.IfExists = opening != "COMMENT ON"
			p.expect("IS")
			return &CommentSubject{subject, p.textValue()}
		})
	}
	snowflakeStatement("SHOW", func(p *parser, at Place) Statement {
		p.unknownKind(at, "SHOW")
		return nil
	})
}

var createModifiers = words(`LOCAL GLOBAL TEMP TEMPORARY VOLATILE TRANSIENT SECURE RECURSIVE SCOPED`)

func (p *parser) createSubject(at Place) Statement {
	p.refuse("CREATE %s", "OR ALTER")
	head := Creation{OrReplace: p.accept("OR REPLACE")}
	for createModifiers[p.tok.Key] {
		switch word := p.next().Key; word {
		case "LOCAL", "GLOBAL", "SCOPED":
		case "TEMP", "VOLATILE":
			head.Modifiers = append(head.Modifiers, "TEMPORARY")
		default:
			head.Modifiers = append(head.Modifiers, word)
		}
	}
	rule := p.objectKind(at, "CREATE")
	for _, modifier := range head.Modifiers {
		if !slices.Contains(rule.modifiers, modifier) {
			p.missing(at, "CREATE %s %s", modifier, rule.kind)
		}
	}
	if rule.create == nil {
		p.missing(at, "CREATE %s", rule.kind)
	}
	head.Subject = Subject{Place: at, Kind: rule.kind, IfExists: p.accept("IF NOT EXISTS"), Name: p.objectName()}
	return rule.create(p, head)
}

func (p *parser) alterSubject(at Place) Statement {
	subject, rule := p.subjectOf(at, "ALTER")
	if p.accept("RENAME TO") {
		return &RenameSubject{subject, p.objectName()}
	}
	if rule.alter == nil {
		p.missing(at, "this form of ALTER %s", rule.kind)
	}
	return rule.alter(p, subject)
}

func (p *parser) subjectOf(at Place, verb string) (Subject, objectRule) {
	rule := p.objectKind(at, verb)
	subject := Subject{Place: at, Kind: rule.kind, IfExists: p.accept("IF EXISTS"), Name: p.objectName()}
	switch {
	case rule.hasArguments && p.accept("( )"):
		subject.Arguments = []types.Type{}
	case rule.hasArguments && p.at("("):
		subject.Arguments = parenList(p, p.dataType)
	}
	return subject, rule
}

func (p *parser) objectKind(at Place, verb string) objectRule {
	for _, rule := range snowflakeObjects {
		if p.accept(cmp.Or(rule.phrase, string(rule.kind))) {
			return rule
		}
	}
	p.unknownKind(at, verb)
	return objectRule{}
}

// otherKinds are the first words of the kinds of object that Snowflake has.
var otherKinds = words(`ACCOUNT AGGREGATION ALERT API APPLICATION AUTHENTICATION CATALOG COLUMNS COMPUTE CONNECTION
	CORTEX DATA DATABASE DELEGATED DYNAMIC EVENT EXTERNAL FAILOVER FILE FUNCTION FUTURE GIT GRANTS HYBRID ICEBERG IMAGE
	INTEGRATION LISTING LOCKS MANAGED MASKING MATERIALIZED MODEL NETWORK NOTEBOOK NOTIFICATION ORGANIZATION PACKAGES
	PASSWORD PIPE PROCEDURE PROJECTION REGIONS REPLICATION RESOURCE RESULT ROLE ROW SECRET SECURITY SEMANTIC SEQUENCE SERVICE
	SESSION SHARE SNAPSHOT STAGE STORAGE STREAM STREAMLIT TAG TASK TRANSACTIONS USER WAREHOUSE`)

// unknownKind fails at a kind of object: as missing if Snowflake has it, and otherwise as a syntax error.
func (p *parser) unknownKind(at Place, verb string) {
	kind := p.tok.Key
	if !otherKinds[kind] && !otherKinds[strings.TrimSuffix(kind, "S")] {
		p.unexpected()
	}
	if second := p.peek(1).Key; words(`TABLE TABLES VIEW VIEWS POLICY POLICIES INTEGRATION INTEGRATIONS MONITOR ACCESS`)[second] {
		kind += " " + second
	}
	p.missing(at, "%s %s", verb, kind)
}

func (p *parser) showSubjects(show *ShowSubjects) Statement {
	show.History = p.accept("HISTORY")
	if p.accept("LIKE") {
		show.Like = new(p.textValue())
	}
	if p.accept("IN") {
		if p.at("ACCOUNT", "DATABASE", "SCHEMA", "TABLE", "VIEW", "SESSION", "WAREHOUSE", "USER", "TASK") && p.peek(1).Key != "." {
			show.InKind = p.next().Key
		}
		if show.InKind == "" || isName(p.tok) && !p.at("STARTS WITH", "LIMIT") {
			show.In = p.objectName()
		}
	}
	if p.accept("STARTS WITH") {
		show.StartsWith = p.textValue()
	}
	if show.Limit = p.integerLimit(); show.Limit != nil && p.accept("FROM") {
		show.From = p.textValue()
	}
	return show
}

// textValue reads a string in single quotes or in dollar signs.
func (p *parser) textValue() string {
	if p.tok.Kind == token.DollarString {
		return p.next().Value()
	}
	return p.stringValue()
}
