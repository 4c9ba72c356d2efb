package syntax

import "strings"

// This file has the statements that Databricks' drivers send, and people seldom write.

// Listed is what a ShowInCatalog lists.
type Listed string

// The things that can be listed across schemas.
const (
	ListedSchemas   Listed = "SCHEMAS"
	ListedTables    Listed = "TABLES"
	ListedColumns   Listed = "COLUMNS"
	ListedFunctions Listed = "FUNCTIONS"
)

// ShowInCatalog is SHOW Listed IN {CATALOG Catalog | ALL CATALOGS} [SCHEMA LIKE Schema] [TABLE LIKE Table] [LIKE Pattern].
type ShowInCatalog struct {
	Place
	Listed                          Listed
	Scope                           FunctionScope
	Catalog, Schema, Table, Pattern *string
}

// ShowKeys is SHOW [FOREIGN] KEYS IN CATALOG c IN SCHEMA s IN TABLE t.
type ShowKeys struct {
	Place
	Foreign bool
	// Table has the three names.
	Table []string
}

// TransferFile is PUT Local INTO Path [OVERWRITE], GET Path TO Local, or REMOVE Path.
type TransferFile struct {
	Place
	// Operation is the statement's first word.
	Operation   string
	Path, Local string
	Overwrite   bool
}

// SetQueryTags is SET QUERY_TAGS['key'] = value, .... Without changes it lists the tags.
type SetQueryTags struct {
	Place
	Changes []TagChange
}

// TagChange gives a query tag a value, which is empty for NULL, or removes it.
type TagChange struct {
	Place
	Key, Value string
	Unset      bool
}

func (*ShowInCatalog) statement() {}
func (*ShowKeys) statement()      {}
func (*TransferFile) statement()  {}
func (*SetQueryTags) statement()  {}

// driverStatement gives nil if the statement is none of this file's.
func (p *parser) driverStatement(at Place) Statement {
	switch {
	case p.at("PUT", "GET", "REMOVE") && !p.at("GET DIAGNOSTICS"):
		return p.transferFile(at)
	case p.at("SET QUERY_TAGS") && p.peek(2).Key != "=" && p.peek(2).Key != ".":
		return p.setQueryTags(at)
	case p.accept("SHOW KEYS"):
		return p.showKeys(&ShowKeys{Place: at})
	case p.accept("SHOW FOREIGN KEYS"):
		return p.showKeys(&ShowKeys{Place: at, Foreign: true})
	case p.at("SHOW"):
		return p.showInCatalog(at)
	}
	return nil
}

func (p *parser) transferFile(at Place) Statement {
	transfer := &TransferFile{Place: at, Operation: p.next().Key}
	switch first := p.stringValue(); transfer.Operation {
	case "PUT":
		p.expect("INTO")
		transfer.Local, transfer.Path = first, p.stringValue()
		transfer.Overwrite = p.accept("OVERWRITE")
	case "GET":
		p.expect("TO")
		transfer.Path, transfer.Local = first, p.stringValue()
	default:
		transfer.Path = first
	}
	return transfer
}

func (p *parser) setQueryTags(at Place) Statement {
	p.expect("SET")
	if p.peek(1).Key != "[" {
		p.next()
		return &SetQueryTags{Place: at}
	}
	return &SetQueryTags{Place: at, Changes: commaList(p, p.tagChange)}
}

func (p *parser) tagChange() TagChange {
	p.expect("QUERY_TAGS [")
	change := TagChange{Place: p.place(), Key: strings.TrimSpace(p.stringValue())}
	p.expect("] =")
	if change.Unset = p.accept("UNSET"); !change.Unset && !p.accept("NULL") {
		change.Value = strings.TrimSpace(p.stringValue())
	}
	return change
}

func (p *parser) showKeys(show *ShowKeys) Statement {
	for _, level := range []string{"IN CATALOG", "IN SCHEMA", "IN TABLE"} {
		p.expect(level)
		show.Table = append(show.Table, p.ident().Name)
	}
	return show
}

// showInCatalog gives nil, and reads nothing, if the SHOW is of another form.
func (p *parser) showInCatalog(at Place) Statement {
	show, length := &ShowInCatalog{Place: at}, 2
	if scope, ok := functionScopes[p.peek(1).Key]; ok && p.peek(2).Key == string(ListedFunctions) {
		show.Scope, length = scope, 3
	}
	switch show.Listed = Listed(p.peek(length - 1).Key); {
	case show.Listed != ListedSchemas && show.Listed != ListedTables && show.Listed != ListedColumns && show.Listed != ListedFunctions:
		return nil
	case p.peek(length).Key == "IN" && p.peek(length+1).Key == "ALL" && p.peek(length+2).Key == "CATALOGS":
		p.skip(length + 3)
	case show.Listed != ListedSchemas && p.namesCatalog(length):
		p.skip(length + 2)
		show.Catalog = new(p.ident().Name)
	default:
		return nil
	}
	if show.Listed != ListedSchemas {
		show.Schema = p.patternAfter("SCHEMA LIKE")
	}
	if show.Listed == ListedColumns {
		show.Table = p.patternAfter("TABLE LIKE")
	}
	show.Pattern = p.patternAfter("LIKE")
	return show
}

// namesCatalog tells IN CATALOG c, some tokens ahead, from a schema or table that is itself called catalog.
func (p *parser) namesCatalog(ahead int) bool {
	name := p.peek(ahead + 2)
	continues := name.Key == "LIKE" || name.Key == "IN" || name.Key == "FROM"
	return p.peek(ahead).Key == "IN" && p.peek(ahead+1).Key == "CATALOG" && isName(name) && !continues
}

func (p *parser) patternAfter(phrase string) *string {
	if !p.accept(phrase) {
		return nil
	}
	return new(p.stringValue())
}
