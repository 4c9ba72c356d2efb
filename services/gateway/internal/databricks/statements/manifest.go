package statements

import (
	"cmp"

	"tarn/internal/sql/arrowschema"
	"tarn/internal/sql/types"
)

// maxMeasured bounds the results whose size as JSON or CSV a manifest gives,
// since finding it takes a pass over every row.
const maxMeasured = 128 << 20

type manifest struct {
	Format      string       `json:"format"`
	Schema      resultSchema `json:"schema"`
	TotalChunks int          `json:"total_chunk_count"`
	Chunks      []chunkInfo  `json:"chunks,omitempty"`
	TotalRows   int64        `json:"total_row_count"`
	TotalBytes  *int64       `json:"total_byte_count,omitempty"`
	Truncated   bool         `json:"truncated"`
	// IsTransfer tells a driver to carry out the PUT, GET or REMOVE in the one row.
	IsTransfer bool `json:"is_volume_operation,omitempty"`
}

type resultSchema struct {
	ColumnCount int          `json:"column_count"`
	Columns     []columnInfo `json:"columns,omitempty"`
}

type columnInfo struct {
	Name         string `json:"name"`
	TypeText     string `json:"type_text"`
	TypeName     string `json:"type_name"`
	Position     int    `json:"position"`
	Precision    *int   `json:"type_precision,omitempty"`
	Scale        *int   `json:"type_scale,omitempty"`
	IntervalType string `json:"type_interval_type,omitempty"`
}

type chunkInfo struct {
	Index     int   `json:"chunk_index"`
	RowOffset int64 `json:"row_offset"`
	RowCount  int64 `json:"row_count"`
	ByteCount int64 `json:"byte_count,omitempty"`
}

// typeNames holds the names that differ from SQL's.
var typeNames = map[types.Kind]string{
	types.KindNull: "NULL", types.KindTinyInt: "BYTE", types.KindSmallInt: "SHORT", types.KindBigInt: "LONG",
	types.KindYearMonth: "INTERVAL", types.KindDayTime: "INTERVAL", types.KindCalendarInterval: "INTERVAL",
}

func describeColumn(position int, column types.Field) columnInfo {
	t := arrowschema.Shown(column.Type)
	if t.IsJSON() {
		t = types.Variant // Its values are JSON text too, and clients know the name.
	}
	info := columnInfo{Name: column.Name, Position: position, TypeText: t.String(), TypeName: cmp.Or(typeNames[t.Kind], t.Kind.String())}
	switch {
	case t.Kind == types.KindDecimal:
		info.Precision, info.Scale = &t.Precision, &t.Scale
	case t.IsInterval():
		info.IntervalType = t.Units()
	}
	return info
}

func (r *result) manifest() (*manifest, error) {
	m := &manifest{
		Format: r.format, Schema: resultSchema{ColumnCount: len(r.columns)}, TotalChunks: len(r.chunks),
		TotalRows: r.statement.GetResult().GetRowCount(), Truncated: r.statement.GetResult().GetTruncated(),
		IsTransfer: r.statement.GetResult().GetTransfer(),
	}
	for i, column := range r.columns {
		m.Schema.Columns = append(m.Schema.Columns, describeColumn(i, column))
	}
	var stored int64
	for i, chunk := range r.chunks {
		m.Chunks = append(m.Chunks, r.chunkInfo(i))
		stored += chunk.GetByteCount()
	}
	if r.disposition == inline || r.format != arrowStream && stored > maxMeasured {
		return m, nil
	}
	m.TotalBytes = new(int64)
	for i := range m.Chunks {
		size, err := r.size(i)
		if err != nil {
			return nil, err
		}
		m.Chunks[i].ByteCount = size
		*m.TotalBytes += size
	}
	return m, nil
}

func (r *result) chunkInfo(index int) chunkInfo {
	return chunkInfo{Index: index, RowOffset: r.chunks[index].GetRowOffset(), RowCount: r.chunks[index].GetRowCount()}
}
