package syntax

import (
	"strconv"
	"strings"

	"tarn/internal/sql/snowflake/typename"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/token"
	"tarn/internal/sql/types"
)

var unsupportedSnowflakeType = sqlerr.Snowflake("002040", "42601")

// The longest VARCHAR and BINARY.
const (
	longestText   = 134217728
	longestBinary = 67108864
)

var snowflakeTimeTypes = map[string]types.Type{
	"TIME": types.Time, "DATETIME": types.TimestampNTZ, "TIMESTAMP": {Kind: types.KindTimestampNTZ, FollowsSession: true},
	"TIMESTAMP_NTZ": types.TimestampNTZ, "TIMESTAMPNTZ": types.TimestampNTZ,
	"TIMESTAMP_LTZ": types.Timestamp, "TIMESTAMPLTZ": types.Timestamp,
	"TIMESTAMP_TZ": types.TimestampTZ, "TIMESTAMPTZ": types.TimestampTZ,
}

// snowflakeType reads the rest of the type whose first word is name.
func (p *parser) snowflakeType(name token.Token) types.Type {
	at, key := Place(name.Pos), name.Key
	if p.inIcebergColumns {
		if t, ok := p.icebergType(at, key); ok {
			return t
		}
	}
	if t, ok := snowflakeTimeTypes[key]; ok {
		return p.snowflakeTimeType(t)
	}
	switch key {
	case "NUMBER", "DECIMAL", "DEC", "NUMERIC":
		return p.snowflakeNumberType(at)
	case "INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT", "BYTEINT":
		return types.Number
	case "DOUBLE":
		p.accept("PRECISION")
		return types.Double
	case "FLOAT", "FLOAT4", "FLOAT8", "REAL":
		p.typeSize("precision", 1, 126, 0)
		return types.Double
	case "CHAR", "CHARACTER", "NCHAR":
		if !p.accept("VARYING") {
			return p.snowflakeTextType(1)
		}
		return p.snowflakeTextType(0)
	case "VARCHAR", "VARCHAR2", "STRING", "TEXT", "NVARCHAR", "NVARCHAR2":
		return p.snowflakeTextType(0)
	case "BINARY", "VARBINARY":
		return types.Type{Kind: types.KindBinary, Precision: p.typeSize("binary length", 1, longestBinary, 0)}
	case "BOOLEAN":
		return types.Boolean
	case "DATE":
		return types.Date
	case "VARIANT":
		return types.JSON
	case "OBJECT", "ARRAY":
		return p.snowflakeContainerType(at, key)
	case "MAP", "VECTOR", "GEOGRAPHY", "GEOMETRY", "FILE", "DECFLOAT", "UUID", "INTERVAL":
		p.missing(at, "the type %s", key)
	}
	p.fail(at, unsupportedSnowflakeType, "SQL compilation error:\nUnsupported data type '%s'.", clip(strings.ToUpper(name.Text)))
	return types.Null
}

// typeSize reads an optional number in parentheses.
func (p *parser) typeSize(what string, least, most, otherwise int) int {
	if !p.accept("(") {
		return otherwise
	}
	at, size := p.place(), p.integer()
	if size < least || size > most {
		p.fail(at, unsupportedSnowflakeType, "SQL compilation error:\nInvalid %s: %d. Must be between %d and %d.", what, size, least, most)
	}
	p.expect(")")
	return size
}

func (p *parser) snowflakeNumberType(at Place) types.Type {
	t := types.Number
	if p.accept("(") {
		t.Precision = p.integer()
		if p.accept(",") {
			t.Scale = p.integer()
		}
		p.expect(")")
	}
	if t.Precision < 1 || t.Precision > types.MaxPrecision || t.Scale > min(t.Precision, types.MaxPrecision-1) {
		p.fail(at, unsupportedSnowflakeType,
			"SQL compilation error:\nInvalid data type NUMBER(%d,%d). The precision must be between 1 and 38, and the scale at most the precision and 37.", t.Precision, t.Scale)
	}
	return t
}

func (p *parser) snowflakeTextType(otherwise int) types.Type {
	length := p.typeSize("character length", 1, longestText, otherwise)
	if length == typename.DefaultTextLength {
		return types.String
	}
	return types.Varchar(length)
}

func (p *parser) snowflakeContainerType(at Place, key string) types.Type {
	if p.at("(") {
		p.missing(at, "the structured type %s(...)", key)
	}
	if key == "ARRAY" {
		return types.JSONArray
	}
	return types.JSONObject
}

func (p *parser) snowflakeTimeType(t types.Type) types.Type {
	const digits = 9
	dropped := digits - p.typeSize("time scale", 0, digits, digits)
	switch {
	case !t.FollowsSession:
	case p.accept("WITHOUT TIME ZONE"):
		t = types.TimestampNTZ
	case p.accept("WITH LOCAL TIME ZONE"):
		t = types.Timestamp
	case p.accept("WITH TIME ZONE"):
		t = types.TimestampTZ
	}
	t.DroppedDigits = uint8(dropped)
	return t
}

// snowflakeTimeLiteral reads DATE, TIME or TIMESTAMP and a string, as a cast.
func (p *parser) snowflakeTimeLiteral() Expr {
	at, t := p.place(), p.snowflakeType(p.next())
	return &Cast{Place: at, Type: t, Operand: &Literal{Place: p.place(), Kind: StringLiteral, Text: p.stringValue()}}
}

// snowflakeNumber reads a number, which is exact unless it needs more than 38 digits.
func (p *parser) snowflakeNumber() *Literal {
	literal := &Literal{Place: p.place(), Kind: DecimalLiteral}
	if p.accept("-") {
		literal.Text = "-"
	}
	written := p.tok
	literal.Text += p.next().Text
	_, err := strconv.ParseFloat(literal.Text, 64)
	isWhole := !strings.ContainsAny(literal.Text, ".eE")
	switch tooLong := decimalPrecision(literal.Text) > types.MaxPrecision; {
	case isWhole && tooLong:
		p.fail(literal.Place, sqlerr.Snowflake("001002", "22003"), "SQL compilation error:\nInteger literal is out of representable range: %s", clip(literal.Text))
	case err != nil:
		p.unexpectedToken(written)
	case isWhole:
		literal.Kind = IntegerLiteral
	case tooLong:
		literal.Kind = DoubleLiteral
	}
	return literal
}
