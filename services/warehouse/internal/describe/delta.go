package describe

import (
	"strings"
	"time"

	"tarn/internal/delta"
	"tarn/internal/sql/types"
)

// cell is a column of a result, and its value in one row.
type cell struct {
	name  string
	t     types.Type
	value any
}

func fieldsOf(row []cell) []types.Field {
	return spellAll(row, func(c cell) types.Field { return types.Field{Name: c.name, Type: c.t} })
}

func valuesOf(row []cell) []any { return spellAll(row, func(c cell) any { return c.value }) }

// Detail is DESCRIBE DETAIL, of a Delta table.
func (t *Table) Detail() *Result {
	metadata, protocol := t.Snapshot.Metadata, t.Snapshot.Protocol
	files, bytes := t.Snapshot.Size()
	name := metadata.Name
	if t.Record != nil {
		name = strings.Join(t.Name, ".")
	}
	row := []cell{
		{"format", types.String, t.Format()},
		{"id", types.String, metadata.ID},
		{"name", types.String, OrNull(name)},
		{"description", types.String, OrNull(metadata.Description)},
		{"location", types.String, t.Location},
		{"createdAt", types.Timestamp, time.UnixMilli(metadata.CreatedTime)},
		{"lastModified", types.Timestamp, t.Snapshot.Timestamp},
		{"partitionColumns", types.Array(types.String), t.PartitionColumns()},
		{"clusteringColumns", types.Array(types.String), t.clusteringNames()},
		{"numFiles", types.BigInt, int64(files)},
		{"sizeInBytes", types.BigInt, bytes},
		{"properties", types.Map(types.String, types.String), metadata.Configuration},
		{"minReaderVersion", types.Int, int32(protocol.MinReaderVersion)},
		{"minWriterVersion", types.Int, int32(protocol.MinWriterVersion)},
		{"tableFeatures", types.Array(types.String), protocol.Features()},
	}
	return &Result{Columns: fieldsOf(row), Rows: [][]any{valuesOf(row)}}
}

// History is DESCRIBE HISTORY.
func History(commits []delta.Commit) *Result {
	return &Result{
		Columns: fieldsOf(historyRow(delta.Commit{})),
		Rows:    spellAll(commits, func(commit delta.Commit) []any { return valuesOf(historyRow(commit)) }),
	}
}

func historyRow(commit delta.Commit) []cell {
	textStruct := func(names ...string) types.Type { return types.Struct(textResult(names...).Columns...) }
	return []cell{
		{"version", types.BigInt, commit.Version},
		{"timestamp", types.Timestamp, commit.Timestamp},
		{"userId", types.String, nil},
		{"userName", types.String, OrNull(commit.UserName)},
		{"operation", types.String, OrNull(commit.Operation)},
		{"operationParameters", types.Map(types.String, types.String), commit.Parameters},
		{"job", textStruct("jobId", "jobName", "jobRunId", "runId", "jobOwnerId", "triggerType"), nil},
		{"notebook", textStruct("notebookId"), nil},
		{"clusterId", types.String, nil},
		{"readVersion", types.BigInt, orNullAt(commit.ReadVersion)},
		{"isolationLevel", types.String, OrNull(commit.IsolationLevel)},
		{"isBlindAppend", types.Boolean, orNullAt(commit.IsBlindAppend)},
		{"operationMetrics", types.Map(types.String, types.String), commit.Metrics},
		{"userMetadata", types.String, OrNull(commit.UserMetadata)},
		{"engineInfo", types.String, OrNull(commit.EngineInfo)},
	}
}
