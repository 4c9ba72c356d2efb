package metadata

import (
	"slices"

	"tarn/internal/sql/types"
	"tarn/services/warehouse/internal/describe"
)

// otherType is java.sql.Types.OTHER.
const otherType = 1111

// jdbcType is what JDBC says of a kind of type. A figure that does not apply is 0.
type jdbcType struct {
	kind types.Kind
	// code is from java.sql.Types.
	code int32
	// precision is the most decimal digits, and digits are those after the point.
	precision, digits int32
	bytes             int32
}

// jdbcTypes are in the order of their codes, and the closest match for a code comes first.
var jdbcTypes = []jdbcType{
	{kind: types.KindTinyInt, code: -6, precision: 3, bytes: 1},
	{kind: types.KindBigInt, code: -5, precision: 19, bytes: 8},
	{kind: types.KindBinary, code: -2},
	{kind: types.KindNull, code: 0, bytes: 1},
	{kind: types.KindDecimal, code: 3, precision: types.MaxPrecision},
	{kind: types.KindInt, code: 4, precision: 10, bytes: 4},
	{kind: types.KindSmallInt, code: 5, precision: 5, bytes: 2},
	{kind: types.KindFloat, code: 6, precision: 7, digits: 7, bytes: 4},
	{kind: types.KindDouble, code: 8, precision: 15, digits: 15, bytes: 8},
	{kind: types.KindString, code: 12},
	{kind: types.KindBoolean, code: 16, bytes: 1},
	{kind: types.KindDate, code: 91, bytes: 4},
	{kind: types.KindTimestamp, code: 93, digits: 6, bytes: 8},
	{kind: types.KindTimestampNTZ, code: 93, digits: 6, bytes: 8},
	{kind: types.KindYearMonth, code: otherType, bytes: 4},
	{kind: types.KindDayTime, code: otherType, bytes: 8},
	{kind: types.KindVariant, code: otherType},
	{kind: types.KindMap, code: 2000},
	{kind: types.KindStruct, code: 2002},
	{kind: types.KindArray, code: 2003},
}

func jdbcTypeOf(t types.Type) jdbcType {
	const char = 1
	if t.Padded {
		return jdbcType{code: char}
	}
	if i := slices.IndexFunc(jdbcTypes, func(known jdbcType) bool { return known.kind == t.Kind }); i >= 0 {
		return jdbcTypes[i]
	}
	return jdbcType{code: otherType}
}

func typeInfo() *describe.Result {
	const nullable, unsearchable, searchable = int16(1), int16(0), int16(3)
	result := layout("TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:smallint " +
		"CASE_SENSITIVE:boolean SEARCHABLE:smallint UNSIGNED_ATTRIBUTE:boolean FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean " +
		"LOCAL_TYPE_NAME MINIMUM_SCALE:smallint MAXIMUM_SCALE:smallint SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int")
	for _, known := range jdbcTypes {
		t := types.Type{Kind: known.kind}
		search, mostScale := searchable, int16(0)
		if t.IsNested() || t.Kind == types.KindVariant {
			search = unsearchable
		}
		if t.Kind == types.KindDecimal {
			mostScale = types.MaxPrecision
		}
		result.add(t.Kind.String(), known.code, positiveOrNull(known.precision), nil, nil, nil, nullable,
			t.Kind == types.KindString, search, !t.IsNumeric(), false, t.Kind == types.KindBigInt,
			nil, int16(0), mostScale, nil, nil, radixOf(t))
	}
	return &result.Result
}
