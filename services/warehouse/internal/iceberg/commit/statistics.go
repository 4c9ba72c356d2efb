package commit

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/parquet/metadata"
	parquetschema "github.com/apache/arrow-go/v18/parquet/schema"

	"tarn/internal/delta"
)

// statistics takes a file's from its footer, since a client may leave them out of its manifest.
func (f *newFile) statistics(columns []delta.StatsColumn) delta.ColumnStats {
	all := delta.ColumnStats{}
	for _, column := range columns {
		chunks, found := f.chunkStatistics(int(column.ID)), map[string]string{}
		if nulls, known := nullCount(chunks); known {
			found["null_count"] = strconv.FormatInt(nulls, 10)
		}
		if low, high, known := f.bounds(column, chunks); known {
			found["min"], found["max"] = low, high
		}
		all[column.Key] = found
	}
	return all
}

// chunkStatistics gives a column's for each row group, or nothing if any group has none.
func (f *newFile) chunkStatistics(id int) (chunks []metadata.TypedStatistics) {
	leaf, isLeaf := f.nodes[id].(*parquetschema.PrimitiveNode)
	if !isLeaf {
		return nil
	}
	defer func() {
		if recover() != nil { // The library panics on bounds of the wrong length.
			chunks = nil
		}
	}()
	index := f.footer.Schema.ColumnIndexByNode(leaf)
	for group := range f.footer.NumRowGroups() {
		chunk, err := f.footer.RowGroup(group).ColumnChunk(index)
		if err != nil {
			return nil
		}
		statistics, err := chunk.Statistics()
		if err != nil || statistics == nil {
			return nil
		}
		chunks = append(chunks, statistics)
	}
	return chunks
}

func nullCount(chunks []metadata.TypedStatistics) (nulls int64, known bool) {
	for _, chunk := range chunks {
		if !chunk.HasNullCount() {
			return 0, false
		}
		nulls += chunk.NullCount()
	}
	return nulls, len(chunks) > 0
}

// bounds spells a column's least and greatest value. Parquet's leave NaN out, which SQL puts above all numbers.
func (f *newFile) bounds(column delta.StatsColumn, chunks []metadata.TypedStatistics) (low, high string, known bool) {
	isFloat := column.Type.Name == "float" || column.Type.Name == "double"
	if isFloat && !slices.Contains(f.NaNs, countRecord{FieldID: int32(column.ID)}) {
		return "", "", false
	}
	var values []delta.Value
	for _, chunk := range chunks {
		if !chunk.HasMinMax() && (!chunk.HasNullCount() || chunk.NumValues() > 0) {
			return "", "", false
		}
		if chunk.HasMinMax() {
			least, greatest := extremes(chunk)
			values = append(values, boundValue(column.Type, chunk, least), boundValue(column.Type, chunk, greatest))
		}
	}
	if len(values) == 0 || slices.ContainsFunc(values, func(value delta.Value) bool { return value == nil }) {
		return "", "", false
	}
	low, lowErr := delta.FormatValue(column.Type, slices.MinFunc(values, delta.CompareValues))
	high, highErr := delta.FormatValue(column.Type, slices.MaxFunc(values, delta.CompareValues))
	return low, high, lowErr == nil && highErr == nil
}

func extremes(chunk metadata.TypedStatistics) (least, greatest any) {
	switch s := chunk.(type) {
	case *metadata.BooleanStatistics:
		return s.Min(), s.Max()
	case *metadata.Int32Statistics:
		return int64(s.Min()), int64(s.Max())
	case *metadata.Int64Statistics:
		return s.Min(), s.Max()
	case *metadata.Float32Statistics:
		return s.Min(), s.Max()
	case *metadata.Float64Statistics:
		return s.Min(), s.Max()
	case *metadata.ByteArrayStatistics:
		return string(s.Min()), string(s.Max())
	case *metadata.FixedLenByteArrayStatistics:
		return string(s.Min()), string(s.Max())
	}
	return nil, nil
}

// boundValue is deltaValue that also reads a decimal, whose digits are an integer or big-endian bytes.
func boundValue(t delta.Type, chunk metadata.TypedStatistics, stored any) delta.Value {
	decimal, isDecimal := chunk.Descr().LogicalType().(parquetschema.DecimalLogicalType)
	if !isDecimal {
		return deltaValue(t, stored)
	}
	digits := new(big.Int)
	switch v := stored.(type) {
	case int64:
		digits.SetInt64(v)
	case string:
		if digits.SetBytes([]byte(v)); v != "" && v[0] >= 0x80 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(v))))
		}
	default:
		return nil
	}
	return new(big.Rat).SetFrac(digits, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimal.Scale())), nil))
}
