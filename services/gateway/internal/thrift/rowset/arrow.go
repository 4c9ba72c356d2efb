package rowset

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"tarn/internal/sql/arrowschema"
	"tarn/internal/sql/types"
)

// convert gives a stored batch the schema that is sent.
func (l *Layout) convert(batch arrow.RecordBatch) arrow.RecordBatch {
	columns := slices.Clone(batch.Columns())
	for i, column := range l.columns {
		switch {
		case !l.format.keeps(column.Type):
			columns[i] = l.asText(columns[i], column.Type)
		case !l.format.Intervals:
			columns[i] = array.MakeFromData(l.spellIntervals(columns[i].Data(), column.Type))
		}
	}
	return array.NewRecordBatch(l.sent, columns, batch.NumRows())
}

func (l *Layout) asText(values arrow.Array, t types.Type) arrow.Array {
	texts := array.NewBinaryBuilder(memory.DefaultAllocator, arrow.BinaryTypes.String)
	texts.Reserve(values.Len())
	appendText := l.speller(values, t)
	var text []byte
	for row := range values.Len() {
		if isNull(values, row) {
			texts.AppendNull()
			continue
		}
		text = appendText(text[:0], row)
		texts.Append(text)
	}
	return array.MakeFromData(texts.NewBinaryArray().Data())
}

// withoutIntervals gives a type in which intervals are strings, at any depth.
// A driver that cannot read Arrow's intervals cannot read them in an array either.
func withoutIntervals(t types.Type) types.Type {
	switch t.Kind {
	case types.KindYearMonth, types.KindDayTime:
		return types.String
	case types.KindArray:
		return types.Array(withoutIntervals(*t.Element))
	case types.KindMap:
		return types.Map(withoutIntervals(*t.Key), withoutIntervals(*t.Element))
	case types.KindStruct:
		t.Fields = slices.Clone(t.Fields)
		for i, field := range t.Fields {
			t.Fields[i].Type = withoutIntervals(field.Type)
		}
	}
	return t
}

// spellIntervals gives values of the type t the type that withoutIntervals makes of it.
func (l *Layout) spellIntervals(values arrow.ArrayData, t types.Type) arrow.ArrayData {
	wanted := arrowschema.Type(withoutIntervals(t))
	if arrow.TypeEqual(wanted, values.DataType()) {
		return values
	}
	members := slices.Clone(values.Children())
	switch t.Kind {
	case types.KindArray:
		members[0] = l.spellIntervals(members[0], *t.Element)
	case types.KindMap:
		pairs := members[0]
		members[0] = withMembers(pairs, wanted.(*arrow.MapType).Elem(),
			l.spellIntervals(pairs.Children()[0], *t.Key), l.spellIntervals(pairs.Children()[1], *t.Element))
	case types.KindStruct:
		for i, field := range t.Fields {
			members[i] = l.spellIntervals(members[i], field.Type)
		}
	default:
		return l.asText(array.MakeFromData(values), t).Data()
	}
	return withMembers(values, wanted, members...)
}

func withMembers(values arrow.ArrayData, t arrow.DataType, members ...arrow.ArrayData) arrow.ArrayData {
	return array.NewData(t, values.Len(), values.Buffers(), members, values.NullN(), values.Offset())
}
