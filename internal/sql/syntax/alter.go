package syntax

import (
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/token"
)

// definitionStatement reads a statement that changes an existing object, or gives nil if none starts here.
func (p *parser) definitionStatement(at Place) Statement {
	switch {
	case p.at("ALTER") && objectKinds[p.peek(1).Key] != "":
		p.next()
		alter := &Alter{Place: at, Kind: objectKinds[p.next().Key], Name: p.objectName()}
		alter.Action = p.alteration(alter.Kind)
		return alter
	case p.accept("COMMENT ON"):
		return p.commentOn(at)
	case p.accept("SET TAG ON"):
		return p.tagOn(at, false)
	case p.accept("UNSET TAG ON"):
		return p.tagOn(at, true)
	case p.accept("RESTORE"):
		return p.restore(at)
	case p.accept("REFRESH TABLE"):
		name := p.objectName()
		if p.at("FULL", "SYNC", "ASYNC") {
			return p.refreshDerived(at, StreamingTableObject, name)
		}
		return &Refresh{Place: at, Table: name}
	case p.accept("UNDROP"):
		return p.undrop(at)
	case p.accept("SHOW TABLES DROPPED"):
		return p.showDropped(at)
	}
	return nil
}

func (p *parser) alteration(kind ObjectKind) Alteration {
	isRelation := kind == TableObject || kind == ViewObject
	switch {
	case p.accept("OWNER TO", "SET OWNER TO"):
		if p.tok.Kind == token.String {
			return &SetOwner{Owner: p.stringValue()}
		}
		return &SetOwner{Owner: p.word()}
	case p.at("SET TAGS", "UNSET TAGS"):
		return p.tags("")
	case (isRelation || kind == VolumeObject) && p.accept("RENAME TO"):
		return &Rename{To: p.objectName()}
	case isRelation && p.accept("SET TBLPROPERTIES"), kind == SchemaObject && p.accept("SET DBPROPERTIES", "SET PROPERTIES"):
		return &SetProperties{Properties: p.properties()}
	case isRelation && p.accept("UNSET TBLPROPERTIES"), kind == SchemaObject && p.accept("UNSET DBPROPERTIES", "UNSET PROPERTIES"):
		p.accept("IF EXISTS")
		return &UnsetProperties{Keys: parenList(p, p.propertyKey)}
	}
	p.refuse("ALTER "+string(kind)+" ... %s", "DEFAULT COLLATION", "SET LOCATION", "SET MANAGED", "UNSET MANAGED", "OPTIONS (",
		"ENABLE PREDICTIVE OPTIMIZATION", "DISABLE PREDICTIVE OPTIMIZATION", "INHERIT PREDICTIVE OPTIMIZATION", "RETAIN DROPPED", "SET RETAIN DROPPED")
	switch {
	case kind == TableObject:
		return p.tableAlteration()
	case kind == ViewObject && p.accept("WITH SCHEMA"):
		return &SetSchemaMode{Mode: p.schemaMode()}
	case kind == ViewObject && (p.accept("AS") || p.startsQuery(0)):
		query := &SetQuery{}
		query.Text = p.storedText("a view", func() { query.Query = p.query() })
		return query
	}
	p.unexpected()
	return nil
}

func (p *parser) schemaMode() SchemaMode {
	for _, mode := range []SchemaMode{SchemaBinding, SchemaTypeEvolution, SchemaEvolution} {
		if p.accept(string(mode)) {
			return mode
		}
	}
	p.expect("COMPENSATION")
	return SchemaCompensation
}

func (p *parser) tags(column string) *ChangeTags {
	change := &ChangeTags{Column: column, Unset: p.next().Key == "UNSET"}
	p.expect("TAGS")
	change.Tags = parenList(p, func() Property {
		tag := Property{Place: p.place(), Key: p.stringValue()}
		if !change.Unset && p.accept("=") {
			tag.Value = p.stringValue()
		}
		return tag
	})
	return change
}

// subject reads the kind and name after ON. For COLUMN it gives the table, and the column apart.
func (p *parser) subject(at Place) (alter *Alter, column *Name) {
	if p.accept("COLUMN") {
		name := p.objectName()
		last := len(name.Parts) - 1
		if last < 1 {
			p.fail(name.Place, sqlerr.InvalidSQLSyntax, "The name of a column must be written out, and begin with that of its table.")
		}
		table := &Name{Place: name.Place, Parts: name.Parts[:last]}
		return &Alter{Place: at, Kind: TableObject, Name: table, EitherRelation: true}, &Name{Place: name.Place, Parts: name.Parts[last:]}
	}
	p.refuse("comments and tags on a %s", p.grammar.missingObjects...)
	kind := objectKinds[p.tok.Key]
	if kind == "" {
		p.unexpected()
	}
	p.next()
	return &Alter{Place: at, Kind: kind, Name: p.objectName(), EitherRelation: kind == TableObject}, nil
}

func (p *parser) commentOn(at Place) Statement {
	alter, column := p.subject(at)
	p.expect("IS")
	text := ""
	if !p.accept("NULL") {
		text = p.stringValue()
	}
	if alter.Action = (&SetComment{Text: text}); column != nil {
		alter.Action = &AlterColumns{Changes: []ColumnChange{{Column: column, Comment: &text}}}
	}
	return alter
}

func (p *parser) tagOn(at Place, unset bool) Statement {
	alter, column := p.subject(at)
	tag := Property{Place: p.place(), Key: p.word()}
	if !unset && p.accept("=") {
		tag.Value = p.word()
	}
	change := &ChangeTags{Tags: []Property{tag}, Unset: unset, Strict: true}
	if column != nil {
		change.Column = column.Parts[0]
	}
	alter.Action = change
	return alter
}

func (p *parser) restore(at Place) Statement {
	p.acceptBeforeName("TABLE")
	table := &Table{Place: p.place(), Name: p.objectName()}
	p.accept("TO")
	if p.timeTravel(table); table.Version == nil && table.Timestamp == nil {
		p.unexpected()
	}
	return &Restore{Place: at, Table: table}
}

func (p *parser) undrop(at Place) Statement {
	p.refuse("the statement UNDROP %s", p.grammar.missingObjects...)
	p.expect("TABLE")
	if p.accept("WITH ID") {
		return &Undrop{Place: at, ID: p.stringValue()}
	}
	return &Undrop{Place: at, Name: p.objectName()}
}

func (p *parser) showDropped(at Place) Statement {
	show := &ShowDropped{Place: at}
	if p.accept("IN", "FROM") {
		show.In = p.objectName()
	}
	if p.accept("LIMIT") {
		show.Limit = new(p.integer())
	}
	return show
}
