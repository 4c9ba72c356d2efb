// Package rowset turns a stored result into the row sets of Databricks' Thrift protocol.
//
// A driver reads either Arrow or Thrift's own columns. Arrow's record batches pass through
// undecoded, unless one must be cut, or the driver wants some type as text.
package rowset

import (
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"tarn/internal/sql/arrowschema"
	"tarn/internal/sql/types"
	"tarn/services/gateway/internal/thrift/tcli"
)

// Format is how a driver reads rows. The zero value is Thrift's columns.
type Format struct {
	Arrow bool `json:",omitzero"`
	// These say which types go as Arrow's own, and not as text.
	Timestamps, Decimals, Nested, Intervals, Nulls bool `json:",omitzero"`
}

// keeps reports whether a column goes as Arrow's own type.
func (f Format) keeps(t types.Type) bool {
	switch t.Kind {
	case types.KindTimestamp, types.KindTimestampNTZ:
		return f.Timestamps
	case types.KindDecimal:
		return f.Decimals
	case types.KindArray, types.KindMap, types.KindStruct:
		return f.Nested
	case types.KindYearMonth, types.KindDayTime:
		return f.Intervals
	case types.KindNull:
		return f.Nulls
	case types.KindTime, types.KindTimestampTZ: // Snowflake's, which no driver of Databricks knows.
		return false
	}
	return true
}

// Layout is the columns of one result, as one driver reads them.
type Layout struct {
	format  Format
	columns []types.Field
	zone    *time.Location
	// stored is the schema of the chunks, and sent that of the batches which the driver gets.
	stored, sent *arrow.Schema
}

// NewLayout makes a Layout. A timestamp that goes as text is shown in the zone.
func NewLayout(columns []types.Field, format Format, zone *time.Location) (*Layout, error) {
	if len(columns) == 0 {
		// Databricks gives this to a command that returns nothing, and JDBC cannot do without a column.
		columns = []types.Field{{Name: "Result", Type: types.String}}
	}
	stored, err := arrowschema.Described(columns)
	if err != nil {
		return nil, err
	}
	fields := stored.Fields()
	for i, column := range columns {
		switch {
		case !format.keeps(column.Type):
			fields[i].Type = arrow.BinaryTypes.String
		case !format.Intervals:
			fields[i].Type = arrowschema.Type(withoutIntervals(column.Type))
		}
	}
	return &Layout{format: format, columns: columns, zone: zone, stored: stored, sent: arrow.NewSchema(fields, nil)}, nil
}

// Converts is true if the driver cannot take a stored batch as it is.
func (l *Layout) Converts() bool { return !l.format.Arrow || !l.sent.Equal(l.stored) }

// Metadata describes the columns. It has no status yet.
func (l *Layout) Metadata() (described *tcli.TGetResultSetMetadataResp, err error) {
	described = &tcli.TGetResultSetMetadataResp{
		Schema: &tcli.TTableSchema{}, ResultFormat: new(tcli.TSparkRowSetType_COLUMN_BASED_SET), Lz4Compressed: new(false),
	}
	for i, column := range l.columns {
		described.Schema.Columns = append(described.Schema.Columns, &tcli.TColumnDesc{
			ColumnName: column.Name, Position: int32(i + 1), Comment: &column.Comment,
			TypeDesc: &tcli.TTypeDesc{Types: []*tcli.TTypeEntry{{PrimitiveEntry: typeEntry(column.Type)}}},
		})
	}
	if l.format.Arrow {
		described.ResultFormat = new(tcli.TSparkRowSetType_ARROW_BASED_SET)
		described.ArrowSchema, err = encodeSchema(l.sent)
	}
	return described, err
}

// typeIDs leaves out the types that are described as strings, such as VARIANT.
var typeIDs = map[types.Kind]tcli.TTypeId{
	types.KindNull:         tcli.TTypeId_NULL_TYPE,
	types.KindBoolean:      tcli.TTypeId_BOOLEAN_TYPE,
	types.KindTinyInt:      tcli.TTypeId_TINYINT_TYPE,
	types.KindSmallInt:     tcli.TTypeId_SMALLINT_TYPE,
	types.KindInt:          tcli.TTypeId_INT_TYPE,
	types.KindBigInt:       tcli.TTypeId_BIGINT_TYPE,
	types.KindDecimal:      tcli.TTypeId_DECIMAL_TYPE,
	types.KindFloat:        tcli.TTypeId_FLOAT_TYPE,
	types.KindDouble:       tcli.TTypeId_DOUBLE_TYPE,
	types.KindBinary:       tcli.TTypeId_BINARY_TYPE,
	types.KindDate:         tcli.TTypeId_DATE_TYPE,
	types.KindTimestamp:    tcli.TTypeId_TIMESTAMP_TYPE,
	types.KindTimestampNTZ: tcli.TTypeId_TIMESTAMP_TYPE,
	types.KindYearMonth:    tcli.TTypeId_INTERVAL_YEAR_MONTH_TYPE,
	types.KindDayTime:      tcli.TTypeId_INTERVAL_DAY_TIME_TYPE,
	types.KindArray:        tcli.TTypeId_ARRAY_TYPE,
	types.KindMap:          tcli.TTypeId_MAP_TYPE,
	types.KindStruct:       tcli.TTypeId_STRUCT_TYPE,
}

func typeEntry(t types.Type) *tcli.TPrimitiveTypeEntry {
	entry := &tcli.TPrimitiveTypeEntry{Type: tcli.TTypeId_STRING_TYPE}
	if id, ok := typeIDs[t.Kind]; ok {
		entry.Type = id
	}
	if t.Kind == types.KindDecimal {
		entry.TypeQualifiers = &tcli.TTypeQualifiers{Qualifiers: map[string]*tcli.TTypeQualifierValue{
			"precision": {I32Value: new(int32(t.Precision))}, "scale": {I32Value: new(int32(t.Scale))},
		}}
	}
	return entry
}
