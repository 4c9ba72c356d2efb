// Package rowset encodes a result's rows for Snowflake's clients, as JSON or as Arrow.
//
// It reads the Arrow that the warehouse stores, in which a decimal may be narrowed to an integer.
// It goes a column at a time, and allocates nothing per row.
package rowset

import (
	"strings"

	"tarn/internal/sql/snowflake/typename"
	"tarn/internal/sql/types"
)

const (
	// nanoDigits is the largest scale of a time or a timestamp.
	nanoDigits      = 9
	microsPerSecond = 1_000_000
	nanosPerMicro   = 1000
	// zoneBias is added to the minutes of a time zone's offset, so that none is negative.
	zoneBias = 1440
)

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// Encoder encodes the chunks of one result.
type Encoder struct {
	Fields []types.Field
	// Indent is the parameter JSON_INDENT.
	Indent int
	// Words spells booleans in JSON as the SQL API does, in place of 1 and 0. NullAsWord spells NULL as "null".
	Words, NullAsWord bool
	// Layout, unless it is empty, gives every chunk the same Arrow schema.
	Layout Layout
}

// Column describes a column to a client.
type Column struct {
	Name       string  `json:"name"`
	Database   string  `json:"database"`
	Schema     string  `json:"schema"`
	Table      string  `json:"table"`
	Type       string  `json:"type"`
	Nullable   bool    `json:"nullable"`
	Precision  *int    `json:"precision"`
	Scale      *int    `json:"scale"`
	Length     *int    `json:"length"`
	ByteLength *int    `json:"byteLength"`
	Collation  *string `json:"collation"`
}

// Columns gives the result's "rowtype".
func (e Encoder) Columns() []Column {
	columns := make([]Column, len(e.Fields))
	for i, field := range e.Fields {
		name := typename.Of(field.Type)
		columns[i] = Column{Name: field.Name, Type: name.Protocol, Nullable: !field.NotNull}
		if name.HasScale {
			columns[i].Precision, columns[i].Scale = &name.Precision, &name.Scale
		}
		if name.Length > 0 {
			columns[i].Length, columns[i].ByteLength = &name.Length, &name.ByteLength
		}
	}
	return columns
}

func logicalType(name typename.Name) string { return strings.ToUpper(name.Protocol) }

// splitMicros gives whole seconds, rounded down, and the nanoseconds after them.
func splitMicros(micros int64) (seconds int64, nanos int32) {
	seconds, rest := micros/microsPerSecond, micros%microsPerSecond
	if rest < 0 {
		seconds, rest = seconds-1, rest+microsPerSecond
	}
	return seconds, int32(rest * nanosPerMicro)
}
