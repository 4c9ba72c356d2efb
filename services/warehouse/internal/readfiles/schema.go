package readfiles

import (
	"slices"
	"strings"
	"unicode"

	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/syntax"
	"tarn/internal/sql/types"
	"tarn/services/warehouse/internal/readfiles/records"
)

// hint overrides the inferred type of a column, or of a part of one.
type hint struct {
	path []string
	t    types.Type
}

// readSchemaOptions sets the request's schema, hints and rescued column.
func (req *request) readSchemaOptions() (err error) {
	o := req.options
	evolution := "none"
	if req.function && o.peek("singleVariantColumn") == "" {
		evolution = "addNewColumns"
	}
	if text, given := o.take("schema"); given {
		if req.schema, err = parseSchema(text); err != nil {
			return inOption("schema", err)
		}
		evolution = "none"
	}
	if req.hints, err = parseHints(o.text("schemaHints", "")); err != nil {
		return inOption("schemaHints", err)
	}
	if req.schema != nil && req.hints != nil {
		return sqlerr.New(sqlerr.InvalidParameterValue, "The options schema and schemaHints cannot be used together.")
	}
	evolution = o.choice("schemaEvolutionMode", evolution,
		"addNewColumns", "addNewColumnsWithTypeWidening", "rescue", "failOnNewColumns", "none")
	if req.evolution = evolution; req.format == records.Text || req.format == records.Binary {
		return o.err
	}
	if evolution != "none" {
		req.rescued = "_rescued_data"
	}
	req.rescued = o.text("rescuedDataColumn", req.rescued)
	return o.err
}

// inOption drops an error's place, which is within the option and not within the statement.
func inOption(name string, err error) error {
	cause := sqlerr.From(err)
	return sqlerr.New(cause.Condition, "In the option %s: %s", name, cause.Message)
}

func parseSchema(text string) ([]types.Field, error) {
	fields, err := syntax.ParseFields(text)
	if whole, typeErr := syntax.ParseType(text); typeErr == nil && len(whole.Fields) > 0 {
		fields, err = whole.Fields, nil
	}
	if err != nil {
		return nil, err
	}
	return nullable(types.Struct(fields...)).Fields, nil
}

// nullable drops NOT NULL and the limits on strings, which files are not held to.
func nullable(t types.Type) types.Type {
	switch t.Kind {
	case types.KindString:
		return types.String
	case types.KindArray:
		return types.Array(nullable(*t.Element))
	case types.KindMap:
		return types.Map(nullable(*t.Key), nullable(*t.Element))
	case types.KindStruct:
		fields := make([]types.Field, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = types.Field{Name: field.Name, Type: nullable(field.Type), Comment: field.Comment}
		}
		return types.Struct(fields...)
	}
	return t
}

// parseHints reads a list such as "day DATE, user.tags ARRAY<STRING>".
func parseHints(text string) ([]hint, error) {
	var hints []hint
	for strings.TrimSpace(text) != "" {
		var entry string
		entry, text = cutOutside(text, func(r rune) bool { return r == ',' })
		name, typeText := cutOutside(strings.TrimSpace(entry), unicode.IsSpace)
		path, err := syntax.ParseName(name)
		if err != nil {
			return nil, err
		}
		t, err := syntax.ParseType(typeText)
		if err != nil {
			return nil, err
		}
		hints = append(hints, hint{path: path, t: nullable(t)})
	}
	return hints, nil
}

// cutOutside cuts text around the first separator that is in no brackets or backticks.
func cutOutside(text string, isSeparator func(rune) bool) (before, after string) {
	depth, quoted := 0, false
	for i, r := range text {
		switch {
		case r == '`':
			quoted = !quoted
		case quoted:
		case r == '(' || r == '<':
			depth++
		case r == ')' || r == '>':
			depth--
		case depth == 0 && isSeparator(r):
			return text[:i], text[i+len(string(r)):]
		}
	}
	return text, ""
}

// hinted applies the hints to inferred columns. A hint for a missing column adds it.
func (req *request) hinted(columns []types.Field) []types.Field {
	all := types.Struct(req.withKnown(columns)...)
	for _, h := range req.hints {
		all = withType(all, h.path, h.t)
	}
	return all.Fields
}

func withType(t types.Type, path []string, part types.Type) types.Type {
	if len(path) == 0 {
		return part
	}
	switch step := strings.ToLower(path[0]); {
	case t.Kind == types.KindArray && step == "element":
		return types.Array(withType(*t.Element, path[1:], part))
	case t.Kind == types.KindMap && step == "key":
		return types.Map(withType(*t.Key, path[1:], part), *t.Element)
	case t.Kind == types.KindMap && step == "value":
		return types.Map(*t.Key, withType(*t.Element, path[1:], part))
	}
	fields := slices.Clone(t.Fields)
	at := findField(fields, path[0])
	if at < 0 {
		at, fields = len(fields), append(fields, types.Field{Name: path[0]})
	}
	fields[at].Type = withType(fields[at].Type, path[1:], part)
	return types.Struct(fields...)
}

// isHinted reports whether a hint gives the whole type of a column.
func (req *request) isHinted(name string) bool {
	return findField(req.known, name) >= 0 || slices.ContainsFunc(req.hints, func(h hint) bool { return len(h.path) == 1 && strings.EqualFold(h.path[0], name) })
}

// checkColumns refuses columns that the format cannot give.
func (req *request) checkColumns(columns []types.Field, unsupported func(types.Type) bool) error {
	for _, column := range columns {
		name := types.Quote(column.Name)
		switch {
		case req.format == records.CSV && column.Type.IsNested():
			return sqlerr.New(sqlerr.UnsupportedTypeForSource, "CSV cannot hold the column %s of the type %s.", name, column.Type)
		case column.Type.Contains(unsupported):
			return sqlerr.Missing(sqlerr.Pos{}, "reading the column %s of the type %s from %s files", name, column.Type, req.format)
		case strings.EqualFold(column.Name, req.rescued) && column.Type.Kind != types.KindString:
			return sqlerr.New(sqlerr.InvalidParameterValue, "The column %s takes rescued data, so it must be a STRING.", name)
		}
	}
	return checkNames(columns)
}
