package analyzer

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"tarn/internal/sql/functions"
	"tarn/internal/sql/kernels"
	"tarn/internal/sql/plan"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/syntax"
	"tarn/internal/sql/types"
)

// Parameter is the value of a marker. One with no Name is positional.
type Parameter struct {
	Name string
	// Value is nil for NULL.
	Value *string
	// Type is SQL, and empty for STRING.
	Type string
	// Computed, if not nil, stands in place of Value and Type.
	Computed plan.Expr
	// Nested is true if Members stand in place of Value: an array's elements, a struct's fields, or a map's keys and values in turn.
	Nested  bool
	Members []Parameter
}

var literalTypes = map[syntax.LiteralKind]types.Type{
	syntax.BooleanLiteral: types.Boolean, syntax.TinyIntLiteral: types.TinyInt, syntax.SmallIntLiteral: types.SmallInt,
	syntax.BigIntLiteral: types.BigInt, syntax.FloatLiteral: types.Float, syntax.DoubleLiteral: types.Double,
	syntax.StringLiteral: types.String, syntax.BinaryLiteral: types.Binary, syntax.DateLiteral: types.Date,
	syntax.TimestampLiteral: types.Timestamp, syntax.TimestampNTZLiteral: types.TimestampNTZ,
}

func (a *Analyzer) literal(l *syntax.Literal) plan.Expr {
	if a.inSnowflake() {
		if number := snowflakeNumber(l); number != nil {
			return number
		}
	}
	switch l.Kind {
	case syntax.NullLiteral:
		return plan.Null(types.Null)
	case syntax.IntegerLiteral:
		return integerLiteral(l)
	case syntax.DecimalLiteral:
		return decimalLiteral(l)
	}
	t := literalTypes[l.Kind]
	if value, ok := a.env.FromText(l.Text, t); ok {
		return &plan.Literal{T: t, Value: value}
	}
	panic(errorAt(l, sqlerr.InvalidTypedLiteral, `The value of the typed literal "%s" is invalid: '%s'.`, t, l.Text))
}

func integerLiteral(l *syntax.Literal) plan.Expr {
	value, err := strconv.ParseInt(l.Text, 10, 64)
	switch {
	case err != nil:
		return decimalLiteral(l)
	case value >= math.MinInt32 && value <= math.MaxInt32:
		return plan.Int(int(value))
	}
	return plan.BigInt(value)
}

func decimalLiteral(l *syntax.Literal) plan.Expr {
	literal, ok := exactDecimal(l.Text)
	if !ok {
		panic(errorAt(l, sqlerr.DecimalPrecisionExceedsMax, "The number %s exceeds the maximum decimal precision, 38.", l.Text))
	}
	return literal
}

// exactDecimal gives a number the narrowest decimal type that holds it.
func exactDecimal(text string) (*plan.Literal, bool) {
	number, ok := kernels.ParseDecimal(text)
	if !ok {
		return nil, false
	}
	number = number.Rescale(max(number.Scale, 0))
	precision := max(number.Digits(), number.Scale)
	return &plan.Literal{T: types.Decimal(precision, number.Scale), Value: number.Unscaled}, precision <= types.MaxPrecision
}

func intervalLiteral(i *syntax.Interval) plan.Expr {
	if i.Then != nil {
		return intervalOfParts(i)
	}
	if i.Type.Kind == types.KindYearMonth {
		return &plan.Literal{T: i.Type, Value: int64(i.Months)}
	}
	return &plan.Literal{T: i.Type, Value: i.Microseconds}
}

func (a *Analyzer) findParameter(marker *syntax.Parameter) Parameter {
	given := a.text.parameters
	if marker.Name == "" && marker.Index < len(given) && given[marker.Index].Name == "" {
		return given[marker.Index]
	}
	if i := slices.IndexFunc(given, func(p Parameter) bool { return p.Name == marker.Name }); i >= 0 && marker.Name != "" {
		return given[i]
	}
	panic(errorAt(marker, sqlerr.UnboundParameter, "Found the unbound parameter: %s. Please give it a value.", markerName(marker)))
}

// markerName is how an error names a marker.
func markerName(marker *syntax.Parameter) string {
	if marker.Name == "" {
		return "_" + strconv.Itoa(marker.Index+1)
	}
	return marker.Name
}

func (a *Analyzer) parameter(marker *syntax.Parameter) plan.Expr {
	return a.bind(marker, a.findParameter(marker))
}

func parameterType(marker *syntax.Parameter, given Parameter) types.Type {
	switch given.Type { // JDBC's driver names types as the REST API does: NULL for VOID, and CHAR without a length.
	case "", "CHAR":
		return types.String
	case "NULL":
		return types.Null
	}
	t, err := syntax.ParseType(given.Type)
	if err != nil {
		panic(errorAt(marker, sqlerr.InvalidMarkerValue.Sub("INVALID_DATA_TYPE"), "The parameter %s has the invalid type %s.", markerName(marker), given.Type))
	}
	return t
}

// bindNested builds an array, map or struct of its members. A bare word for its type leaves that to them.
func (a *Analyzer) bindNested(marker *syntax.Parameter, given Parameter) plan.Expr {
	word, _, isSpelledOut := strings.Cut(given.Type, "<")
	maker := strings.ToLower(strings.TrimSpace(word))
	if !slices.Contains([]string{"array", "map", "struct"}, maker) {
		panic(errorAt(marker, sqlerr.InvalidMarkerValue.Sub("INVALID_DATA_TYPE"), "The parameter %s has members, but its type is %s.", markerName(marker), given.Type))
	}
	var args []plan.Expr
	for i, member := range given.Members {
		if maker == "struct" {
			args = append(args, plan.String("col"+strconv.Itoa(i+1)))
		}
		args = append(args, a.bind(marker, member))
	}
	if maker == "struct" {
		maker = "named_struct"
	}
	value := a.operate(marker, maker, args...)
	if !isSpelledOut {
		return value
	}
	t := parameterType(marker, given)
	if !a.env.CanCast(value.Type(), t) {
		panic(errorAt(marker, sqlerr.InvalidMarkerValue.Sub("INVALID_VALUE_FOR_DATA_TYPE"),
			"The parameter %s is %s, which cannot be cast to %s.", markerName(marker), value.Type(), t))
	}
	return a.env.Cast(value, t)
}

// spellParameter does not build a nested value, because an error in building one spells it.
func (a *Analyzer) spellParameter(marker *syntax.Parameter, given Parameter) string {
	if !given.Nested {
		return a.spellLiteral(a.bind(marker, given))
	}
	members := make([]string, len(given.Members))
	for i, member := range given.Members {
		members[i] = a.spellParameter(marker, member)
	}
	word, _, _ := strings.Cut(given.Type, "<")
	return strings.ToLower(word) + "(" + strings.Join(members, ", ") + ")"
}

func (a *Analyzer) bind(marker *syntax.Parameter, given Parameter) plan.Expr {
	if given.Computed != nil {
		return given.Computed
	}
	if given.Nested {
		return a.bindNested(marker, given)
	}
	t := parameterType(marker, given)
	switch {
	case given.Value == nil && given.Type == "":
		return plan.Null(types.Null)
	case given.Value == nil || t.Kind == types.KindNull:
		return plan.Null(t.Plain())
	case t.IsNested() || t.Kind == types.KindVariant:
		panic(missingAt(marker, "a parameter of the type %s", t))
	}
	if literal, ok := a.parameterValue(*given.Value, given.Type, t.Plain()); ok {
		return literal
	}
	panic(errorAt(marker, sqlerr.InvalidMarkerValue.Sub("INVALID_VALUE_FOR_DATA_TYPE"),
		"The value '%s' of the parameter %s cannot be cast to %s because it is malformed.", *given.Value, markerName(marker), t))
}

func (a *Analyzer) parameterValue(text, typeText string, t types.Type) (plan.Expr, bool) {
	switch {
	case t.Kind == types.KindDecimal && !strings.Contains(typeText, "("):
		return exactDecimal(text)
	case t.IsInterval():
		if !strings.HasPrefix(strings.ToUpper(text), "INTERVAL") {
			text = "INTERVAL '" + text + "' " + t.Units()
		}
		parsed, _ := a.parser().ParseExpr(text)
		interval, ok := parsed.(*syntax.Interval)
		if !ok || interval.Type.Kind != t.Kind {
			return nil, false
		}
		return functions.Cast(intervalLiteral(interval), t), true
	}
	value, ok := a.env.FromText(text, t)
	return &plan.Literal{T: t, Value: value}, ok
}

// constant computes an expression that must not depend on any row, as a value of
// type t. It gives nil, false if the expression is no constant, or has another type.
func (a *Analyzer) constant(at syntax.Node, e plan.Expr, t types.Type) (value any, ok bool) {
	if !plan.IsConstant(e) || !a.env.CanCoerce(e.Type(), t) {
		return nil, false
	}
	literal, err := a.env.Constant(a.env.Cast(e, t))
	check(at, err)
	return literal.Value, true
}

// parts gives the parts of a name, computing IDENTIFIER(...) if need be.
func (a *Analyzer) parts(name *syntax.Name) []string {
	if name.Dynamic == nil {
		return name.Parts
	}
	e := a.expr(name.Dynamic, nil)
	value, _ := a.constant(name, e, types.String)
	text, ok := value.(string)
	if !ok || e.Type().Kind != types.KindString {
		panic(errorAt(name, sqlerr.NotAConstant, "The argument of IDENTIFIER must be a constant STRING that is not NULL."))
	}
	parsed, err := a.parser().ParseName(text)
	check(name, elsewhere(err))
	return parsed
}

// elsewhere drops the place of an error that arose in a text other than the statement.
func elsewhere(err error) error {
	if err == nil {
		return nil
	}
	moved := *sqlerr.From(err)
	moved.Pos = sqlerr.Pos{}
	return &moved
}
