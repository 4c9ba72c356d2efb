package rowset

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"tarn/internal/sql/spell"
	"tarn/internal/sql/types"
	"tarn/services/gateway/internal/databricks/statements/cells"
)

// speller appends the text of a value that is not NULL.
type speller = func(out []byte, row int) []byte

// isNull knows that an array of VOID has no bitmap to say so.
func isNull(values arrow.Array, row int) bool {
	return values.IsNull(row) || values.DataType().ID() == arrow.NULL
}

// speller spells values as Hive does, which Spark's Thrift server follows. Where that is as in the REST API, it is left to cells.
func (l *Layout) speller(values arrow.Array, t types.Type) speller {
	switch values := values.(type) {
	case *array.Binary:
		return func(out []byte, row int) []byte {
			return append(out, bytes.ToValidUTF8(values.Value(row), []byte("\uFFFD"))...)
		}
	case *array.Timestamp:
		return l.timestamps(values, t)
	case *array.MonthInterval:
		return func(out []byte, row int) []byte {
			out, months := appendSign(out, int64(values.Value(row)))
			return fmt.Appendf(out, "%d-%d", months/12, months%12)
		}
	case *array.Duration:
		return func(out []byte, row int) []byte {
			out, micros := appendSign(out, int64(values.Value(row)))
			seconds := micros / 1e6
			return fmt.Appendf(out, "%d %02d:%02d:%02d.%06d000", seconds/86400, seconds/3600%24, seconds/60%60, seconds%60, micros%1e6)
		}
	case *array.List:
		return l.arrays(values, t)
	case *array.Map:
		return l.maps(values, t)
	case *array.Struct:
		if t.Kind == types.KindStruct {
			return l.structs(values, t)
		}
	}
	return cells.Speller(values, t)
}

func appendSign(out []byte, value int64) (signed []byte, magnitude uint64) {
	if value < 0 {
		return append(out, '-'), -uint64(value)
	}
	return out, uint64(value)
}

func (l *Layout) timestamps(values *array.Timestamp, t types.Type) speller {
	return func(out []byte, row int) []byte {
		micros := int64(values.Value(row))
		if t.Kind == types.KindTimestamp {
			_, east := time.UnixMicro(micros).In(l.zone).Zone()
			micros += int64(east) * time.Second.Microseconds()
		}
		return spell.AppendTimestamp(out, micros)
	}
}

// member spells the values inside an array, map or struct, NULL included. Only strings are quoted.
func (l *Layout) member(values arrow.Array, t types.Type) speller {
	appendText := l.speller(values, t)
	return func(out []byte, row int) []byte {
		switch {
		case isNull(values, row):
			return append(out, "null"...)
		case t.Kind == types.KindString:
			return cells.AppendJSONString(out, appendText(nil, row))
		}
		return appendText(out, row)
	}
}

func (l *Layout) arrays(values *array.List, t types.Type) speller {
	element := l.member(values.ListValues(), *t.Element)
	return func(out []byte, row int) []byte {
		var elements [][]byte
		for i, end := values.ValueOffsets(row); i < end; i++ {
			elements = append(elements, element(nil, int(i)))
		}
		return appendList(out, '[', elements, ']')
	}
}

// maps puts the entries in the order of their text.
func (l *Layout) maps(values *array.Map, t types.Type) speller {
	key, value := l.member(values.Keys(), *t.Key), l.member(values.Items(), *t.Element)
	return func(out []byte, row int) []byte {
		var entries [][]byte
		for i, end := values.ValueOffsets(row); i < end; i++ {
			entries = append(entries, value(append(key(nil, int(i)), ':'), int(i)))
		}
		slices.SortFunc(entries, bytes.Compare)
		return appendList(out, '{', entries, '}')
	}
}

func (l *Layout) structs(values *array.Struct, t types.Type) speller {
	members := make([]speller, len(t.Fields))
	for i, field := range t.Fields {
		members[i] = l.member(values.Field(i), field.Type)
	}
	return func(out []byte, row int) []byte {
		entries := make([][]byte, len(members))
		for i, field := range t.Fields {
			entries[i] = members[i](append(cells.AppendJSONString(nil, []byte(field.Name)), ':'), row)
		}
		return appendList(out, '{', entries, '}')
	}
}

func appendList(out []byte, opening byte, items [][]byte, closing byte) []byte {
	return append(append(append(out, opening), bytes.Join(items, []byte(","))...), closing)
}
