package manifest

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/twmb/avro"

	"tarn/internal/delta"
	"tarn/services/warehouse/internal/iceberg/schema"
)

// PartitionColumn is a field of a partition spec.
type PartitionColumn struct {
	ID   int
	Name string
	Type schema.Type
}

// avroName is the column's name if Avro allows it. Readers go by the id.
func (c PartitionColumn) avroName() string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if c.Name != "" && strings.Trim(c.Name, letters+"_0123456789") == "" && strings.Contains(letters, c.Name[:1]) {
		return c.Name
	}
	return "_" + strconv.Itoa(c.ID)
}

// Layout encodes the manifests of one schema and partition spec.
type Layout struct {
	partition []PartitionColumn
	entry     *avro.Schema
	header    [][2]string
}

// NewLayout makes a Layout. SpecFields is the JSON of the spec's fields.
func NewLayout(columns schema.Schema, specID int, specFields []byte, partition []PartitionColumn) (*Layout, error) {
	schemaJSON, err := json.Marshal(columns)
	if err != nil {
		return nil, err
	}
	entry, err := entrySchema(partition).parse()
	return &Layout{partition: partition, entry: entry, header: [][2]string{
		{"schema", string(schemaJSON)}, {"schema-id", strconv.Itoa(columns.ID)},
		{"partition-spec", string(specFields)}, {"partition-spec-id", strconv.Itoa(specID)},
	}}, err
}

func (l *Layout) partitionRecord(values []delta.Value) map[string]any {
	record := make(map[string]any, len(values))
	for i, column := range l.partition {
		record[column.avroName()] = narrowed(values[i], column.Type)
	}
	return record
}

// narrowed gives a value as the Go type whose size its Iceberg type has.
func narrowed(value delta.Value, t schema.Type) any {
	switch v := value.(type) {
	case delta.Date:
		return int32(v)
	case delta.Timestamp:
		return int64(v)
	case int64:
		if t.Name == "int" {
			return int32(v)
		}
	case float64:
		if t.Name == "float" {
			return float32(v)
		}
	}
	return value
}

// object is a part of an Avro schema.
type object map[string]any

func (o object) parse() (*avro.Schema, error) {
	text, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	return avro.Parse(string(text))
}

func record(name string, fields ...object) object {
	return object{"type": "record", "name": name, "fields": append([]object{}, fields...)}
}

func required(id int, name string, t any) object {
	return object{"field-id": id, "name": name, "type": t}
}

func optional(id int, name string, t any) object {
	return object{"field-id": id, "name": name, "type": []any{"null", t}, "default": nil}
}

// byColumn is a map from field ids, whose value has the id after its key's.
func byColumn(keyID int, value string) object {
	name := "k" + strconv.Itoa(keyID) + "_v" + strconv.Itoa(keyID+1)
	return object{"type": "array", "logicalType": "map", "items": record(name, required(keyID, "key", "int"), required(keyID+1, "value", value))}
}

func entrySchema(partition []PartitionColumn) object {
	var keys []object
	for _, column := range partition {
		keys = append(keys, optional(column.ID, column.avroName(), avroType(column)))
	}
	file := record("r2",
		required(134, "content", "int"),
		required(100, "file_path", "string"),
		required(101, "file_format", "string"),
		required(102, "partition", record("r102", keys...)),
		required(103, "record_count", "long"),
		required(104, "file_size_in_bytes", "long"),
		optional(109, "value_counts", byColumn(119, "long")),
		optional(110, "null_value_counts", byColumn(121, "long")),
		optional(125, "lower_bounds", byColumn(126, "bytes")),
		optional(128, "upper_bounds", byColumn(129, "bytes")),
		optional(143, "referenced_data_file", "string"),
	)
	return record("manifest_entry",
		required(0, "status", "int"),
		optional(1, "snapshot_id", "long"),
		optional(3, "sequence_number", "long"),
		optional(4, "file_sequence_number", "long"),
		required(2, "data_file", file),
	)
}

func avroType(column PartitionColumn) any {
	if precision, scale, ok := column.Type.Decimal(); ok {
		size := int(math.Ceil((float64(precision)*math.Log2(10) + 1) / 8))
		return object{"type": "fixed", "name": "decimal_" + strconv.Itoa(column.ID), "size": size, "logicalType": "decimal", "precision": precision, "scale": scale}
	}
	switch name := column.Type.Name; name {
	case "binary":
		return "bytes"
	case "date":
		return object{"type": "int", "logicalType": "date"}
	case "timestamp", "timestamptz":
		return object{"type": "long", "logicalType": "timestamp-micros", "adjust-to-utc": name == "timestamptz"}
	}
	return column.Type.Name
}

var listSchema = sync.OnceValue(func() *avro.Schema {
	parsed, err := record("manifest_file",
		required(500, "manifest_path", "string"),
		required(501, "manifest_length", "long"),
		required(502, "partition_spec_id", "int"),
		required(517, "content", "int"),
		required(515, "sequence_number", "long"),
		required(516, "min_sequence_number", "long"),
		required(503, "added_snapshot_id", "long"),
		required(504, "added_files_count", "int"),
		required(505, "existing_files_count", "int"),
		required(506, "deleted_files_count", "int"),
		required(512, "added_rows_count", "long"),
		required(513, "existing_rows_count", "long"),
		required(514, "deleted_rows_count", "long"),
	).parse()
	if err != nil {
		panic(err)
	}
	return parsed
})
