package delta

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

// needMapping holds the characters that a name may have only under column mapping.
const needMapping = " ,;{}()=\t\n"

// Definition is what CREATE TABLE says about a table.
type Definition struct {
	Schema           []Field
	PartitionColumns []string
	Properties       map[string]string
	// Description is the table's comment.
	Description string
	// ClusterBy has the path of each clustering column.
	ClusterBy [][]string
	// ReservedID is the highest field id that an Iceberg client has given out.
	ReservedID int64
}

// define checks a definition and gives it the lowest protocol that it needs.
// Previous is the table that it replaces, or nil.
func define(path lake.Path, def Definition, previous *Table) (*Table, error) {
	config, named, err := checkProperties(def.Properties)
	if err != nil {
		return nil, err
	}
	if err := checkColumns(def.Schema); err != nil && len(def.Schema) > 0 {
		return nil, err
	}
	metadata := Metadata{
		ID: uuid.NewString(), Description: def.Description, Configuration: config,
		Format: Format{Provider: "parquet", Options: map[string]string{}}, CreatedTime: time.Now().UnixMilli(),
	}
	if metadata.PartitionColumns, err = checkPartitioning(def); err != nil {
		return nil, err
	}
	nameTrackingColumns(config)
	floor := takeVersions(config)
	lastID := def.ReservedID
	if previous != nil {
		metadata.ID, metadata.CreatedTime = previous.Metadata.ID, previous.Metadata.CreatedTime
		lastID = previous.number(propMaxColumnID, 0, 0)
		keepCommitTimestamps(config, previous)
		floor = higher(floor, previous.Protocol)
	}
	if metadata.SchemaString, err = spellSchema(def.Schema, config, lastID); err != nil {
		return nil, err
	}
	table, err := newTable(path, Protocol{}, metadata)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(table.checkIceberg(nil), table.checkDefaultsAllowed(floor, named)); err != nil {
		return nil, err
	}
	if len(def.ClusterBy) > 0 {
		named = append(named, clusteringFeatures...)
	}
	table.Protocol = protocolFor(table, floor, named)
	if err := table.checkPropertiesFitSchema(); err != nil {
		return nil, err
	}
	return table, nil
}

// takeVersions moves the protocol versions that a user asked for out of the properties.
func takeVersions(config map[string]string) Protocol {
	asked := Protocol{MinReaderVersion: 1, MinWriterVersion: 2}
	if version, err := strconv.Atoi(config[propMinReader]); err == nil {
		asked.MinReaderVersion = version
	}
	if version, err := strconv.Atoi(config[propMinWriter]); err == nil {
		asked.MinWriterVersion = version
	}
	delete(config, propMinReader)
	delete(config, propMinWriter)
	return asked
}

// higher gives the versions that were asked for, with all that an existing protocol supports.
func higher(asked, existing Protocol) Protocol {
	merged := Protocol{
		MinReaderVersion: max(asked.MinReaderVersion, existing.MinReaderVersion),
		MinWriterVersion: max(asked.MinWriterVersion, existing.MinWriterVersion),
	}
	for _, f := range features {
		if existing.supports(f) {
			merged.WriterFeatures = append(merged.WriterFeatures, f.name)
		}
	}
	return merged
}

// keepCommitTimestamps carries in-commit timestamps over a replacement that does
// not turn them off, since the times of earlier versions depend on them.
func keepCommitTimestamps(config map[string]string, previous *Table) {
	if !previous.isTrue(propCommitTimestamps) || strings.EqualFold(config[propCommitTimestamps], "false") {
		return
	}
	for _, key := range []string{propCommitTimestamps, propTimestampsVersion, propTimestampsTime} {
		if value, ok := previous.Metadata.Configuration[key]; ok {
			config[key] = value
		}
	}
}

func checkColumns(schema []Field) error {
	if !slices.ContainsFunc(schema, func(f Field) bool { return f.Type.Name != "void" }) {
		return fault.New(fault.Invalid, ReasonNoColumns, "A Delta table needs at least one column whose type is not VOID.")
	}
	var duplicate string
	repeatsName := func(t Type) bool {
		seen := make(map[string]bool, len(t.Fields))
		for _, field := range t.Fields {
			if duplicate = strings.ToLower(field.Name); seen[duplicate] {
				return true
			}
			seen[duplicate] = true
		}
		return false
	}
	if structOf(schema).contains(repeatsName) {
		return fault.New(fault.Invalid, ReasonDuplicateColumns, "Found duplicate column(s) in the table's schema: %s.", duplicate)
	}
	return nil
}

// checkPartitioning gives the partition columns as the schema spells them.
func checkPartitioning(def Definition) ([]string, error) {
	names := []string{}
	for _, name := range def.PartitionColumns {
		index := findField(def.Schema, name)
		if index < 0 {
			return nil, fault.New(fault.Invalid, ReasonColumnNotFound, "The partition column %s is not in the table's schema.", name)
		}
		field := def.Schema[index]
		if slices.Contains([]string{"array", "map", "struct", "variant", "void"}, field.Type.Name) {
			return nil, fault.New(fault.Invalid, ReasonPartitionType, "The column %s of type %s cannot be a partition column.", name, field.Type.Name)
		}
		if slices.Contains(names, field.Name) {
			return nil, fault.New(fault.Invalid, ReasonDuplicateColumns, "Found duplicate column(s) in the partition columns: %s.", name)
		}
		names = append(names, field.Name)
	}
	if len(names) > 0 && len(names) == len(def.Schema) {
		return nil, fault.New(fault.Invalid, ReasonAllColumnsPartition, "Cannot use all columns for partition columns.")
	}
	return names, nil
}

// spellSchema gives the schema's JSON. If the properties or a name call for
// column mapping, it numbers the fields after lastID and records that in config.
func spellSchema(schema []Field, config map[string]string, lastID int64) (string, error) {
	root := structOf(schema)
	if isIceberg(config) {
		text, err := json.Marshal(icebergSchema(schema, config, lastID))
		return string(text), err
	}
	if mode := strings.ToLower(config[propMappingMode]); mode == "" || mode == "none" {
		if err := checkUnmappedNames(schema); err != nil {
			return "", err
		}
	}
	if mode := strings.ToLower(config[propMappingMode]); mode != "" {
		config[propMappingMode] = mode
		if mode != "none" {
			root = withMapping(root, &lastID)
			config[propMaxColumnID] = strconv.FormatInt(lastID, 10)
		}
	}
	text, err := json.Marshal(root)
	return string(text), err
}

// checkUnmappedNames refuses names that only column mapping allows.
func checkUnmappedNames(schema []Field) error {
	var name string
	needsMapping := func(f Field) bool {
		name = f.Name
		return strings.ContainsAny(name, needMapping)
	}
	if !anyField(schema, needsMapping) {
		return nil
	}
	return fault.New(fault.Invalid, ReasonInvalidColumnName,
		"The column name %q holds one of the characters %q, which needs %s = 'name'.", name, needMapping, propMappingMode)
}

// withMapping copies a type, giving each field in it a new id and physical name.
func withMapping(t Type, lastID *int64) Type {
	if t.Key != nil {
		t.Key = new(withMapping(*t.Key, lastID))
	}
	if t.Element != nil {
		t.Element = new(withMapping(*t.Element, lastID))
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		*lastID++
		metadata := map[string]any{}
		maps.Copy(metadata, field.Metadata)
		metadata[columnIDKey], metadata[physicalNameKey] = *lastID, "col-"+uuid.NewString()
		t.Fields[i].Metadata = metadata
		t.Fields[i].Type = withMapping(field.Type, lastID)
	}
	return t
}

func (t *Table) checkPropertiesFitSchema() error {
	for _, names := range splitColumnList(t.Metadata.Configuration[propStatsColumns]) {
		if found, ok := t.column(names); !ok || found.isPartition {
			return fault.New(fault.Invalid, ReasonColumnNotFound,
				"%s names %s, which is not a data column of the table.", propStatsColumns, strings.Join(names, "."))
		}
	}
	for _, name := range []string{"_change_type", "_commit_version", "_commit_timestamp"} {
		if t.isTrue(propChangeDataFeed) && findField(t.Schema, name) >= 0 {
			return fault.New(fault.Invalid, ReasonReservedColumn, "The column name %s is reserved in a table with a change data feed.", name)
		}
	}
	return t.checkTrackingColumns()
}

// splitColumnList reads a list such as "a, b.c, `d.e`" into the names of each column.
func splitColumnList(list string) [][]string {
	if strings.TrimSpace(list) == "" {
		return nil
	}
	var (
		columns  [][]string
		names    []string
		name     strings.Builder
		quoted   bool
		previous rune
	)
	for _, r := range list + "," {
		switch {
		case r == '`':
			if quoted = !quoted; quoted && previous == '`' {
				name.WriteRune(r)
			}
		case quoted || !strings.ContainsRune("., \t\n", r):
			name.WriteRune(r)
		case r == '.' || r == ',':
			names = append(names, name.String())
			name.Reset()
			if r == ',' {
				columns, names = append(columns, names), nil
			}
		}
		previous = r
	}
	if quoted {
		columns = append(columns, []string{"`" + name.String()})
	}
	return columns
}
