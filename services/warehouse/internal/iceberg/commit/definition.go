package commit

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"tarn/internal/delta"
	"tarn/internal/fault"
	"tarn/services/warehouse/internal/iceberg/schema"
	"tarn/services/warehouse/internal/iceberg/view"
)

const (
	formatVersion   = 2
	commentProperty = "comment"
)

// placedField is a field, and the id of the one that holds it, or 0.
type placedField struct {
	schema.Field
	parent int
}

func fieldsByID(s schema.Schema) map[int]placedField {
	all := map[int]placedField{}
	var add func(fields []schema.Field, parent int)
	add = func(fields []schema.Field, parent int) {
		for _, field := range fields {
			all[field.ID] = placedField{field, parent}
			add(field.Type.Fields, field.ID)
		}
	}
	add(s.Fields, 0)
	return all
}

// hasUsableIDs reports whether every field has an id of its own that Delta takes.
func hasUsableIDs(s schema.Schema) bool {
	usable, seen := true, map[int]bool{}
	schema.Walk(s.Fields, func(f *schema.Field) {
		usable = usable && f.ID > 0 && !seen[f.ID]
		seen[f.ID] = true
	})
	return usable
}

// columns gives the target's schema and partition columns as Delta has them.
func (t *target) columns() (fields []delta.Field, partitionColumns []string, err error) {
	if !hasUsableIDs(t.schema) {
		return nil, nil, fault.Invalidf("Each field of the schema needs an id of its own, above 0.")
	}
	all := fieldsByID(t.schema)
	for _, id := range t.schema.IdentifierIDs {
		if field := all[id]; !field.Required || field.Type.IsNested() {
			return nil, nil, fault.Invalidf("The identifier field %d must be a required field of a primitive type.", id)
		}
	}
	for _, partition := range t.spec.Fields {
		source, found := all[partition.SourceID]
		switch {
		case !found:
			return nil, nil, fault.Invalidf("The schema lacks the source of the partition field %s.", partition.Name)
		case source.parent != 0:
			return nil, nil, fault.NotImplemented("partitioning by the nested field %s", source.Name)
		}
		partitionColumns = append(partitionColumns, source.Name)
	}
	fields, err = schema.ToDelta(t.schema.Fields)
	return fields, partitionColumns, err
}

// definition describes a new table.
func (t *target) definition() (def delta.Definition, err error) {
	if def.Schema, def.PartitionColumns, err = t.columns(); err != nil {
		return def, err
	}
	if def.Properties, _, err = t.changedProperties(nil); err != nil {
		return def, err
	}
	def.Description = def.Properties[commentProperty]
	delete(def.Properties, commentProperty)
	def.Properties[delta.FormatProperty] = delta.IcebergFormat
	return def, nil
}

// draft describes a table that exists. If it keeps files, the new definition must fit them.
func (t *target) draft(base *delta.Snapshot, keepsFiles bool) (*delta.Draft, error) {
	fields, partitionColumns, err := t.columns()
	if err == nil && keepsFiles {
		err = t.checkEvolution()
	}
	if err != nil {
		return nil, err
	}
	draft := base.Draft()
	draft.ReserveIDs(int64(t.lastFieldID))
	if draft.PartitionColumns = partitionColumns; !reflect.DeepEqual(t.schema.Fields, t.oldSchema().Fields) {
		delta.Inherit(fields, draft.Schema)
		draft.Schema = fields
	}
	set, removed, err := t.changedProperties(base.Metadata.Configuration)
	if err != nil {
		return nil, err
	}
	if _, changed := t.properties[commentProperty]; changed {
		draft.Description = set[commentProperty]
		delete(set, commentProperty)
	}
	for _, key := range removed {
		if err := draft.UnsetProperty(key); err != nil {
			return nil, err
		}
	}
	return draft, draft.SetProperties(set)
}

func (t *target) oldSchema() schema.Schema {
	i := slices.IndexFunc(t.current.Schemas, func(s schema.Schema) bool { return s.ID == t.current.CurrentSchemaID })
	return t.current.Schemas[i]
}

// checkEvolution refuses a schema or a partitioning under which the table's files would read otherwise.
func (t *target) checkEvolution() error {
	for _, spec := range t.current.Specs {
		if spec.ID == t.current.DefaultSpecID && !slices.Equal(sourcesOf(spec), sourcesOf(t.spec)) {
			return fault.NotImplemented("changing the partitioning of a table that has rows")
		}
	}
	old, wanted := fieldsByID(t.oldSchema()), fieldsByID(t.schema)
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		field := wanted[id]
		before, existed := old[id]
		_, parentExisted := old[field.parent]
		switch {
		case !existed && id <= t.current.LastColumnID:
			return fault.Invalidf("The new field %s has the id %d, which the table has given out before.", field.Name, id)
		case !existed && field.Required && (parentExisted || field.parent == 0):
			return fault.Invalidf("The new field %s cannot be required, since the table has rows.", field.Name)
		case !existed:
		case before.parent != field.parent:
			return fault.Invalidf("The field %s cannot move to another struct.", field.Name)
		case field.Required && !before.Required:
			return fault.NotImplemented("making the field %s required through Iceberg (ALTER COLUMN ... SET NOT NULL checks the rows)", field.Name)
		case !schema.Promotes(before.Type, field.Type):
			return fault.Invalidf("The type of %s cannot change from %s to %s.", field.Name, before.Type.Name, field.Type.Name)
		}
	}
	return nil
}

// changedProperties gives the Delta properties to set and to remove, in a table that has those of stored.
func (t *target) changedProperties(stored map[string]string) (set map[string]string, removed []string, err error) {
	set = map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(t.properties)) {
		value := t.properties[key]
		if old, has := stored[key]; isDerived(key) || has && value != nil && old == *value {
			continue
		}
		if err := checkProperty(key, value); err != nil {
			return nil, nil, err
		}
		if value == nil {
			removed = append(removed, key)
		} else if key != "format-version" {
			set[key] = *value
		}
	}
	if ids := t.schema.IdentifierIDs; len(ids) == 0 {
		removed = append(removed, schema.IdentifiersProperty)
	} else {
		text, _ := json.Marshal(ids) // Numbers cannot fail.
		set[schema.IdentifiersProperty] = string(text)
	}
	return set, removed, nil
}

// isDerived matches the properties that follow from the schema. A client sends them when it copies a table's.
func isDerived(key string) bool {
	return slices.Contains([]string{"schema.name-mapping.default", "delta.columnMapping.maxColumnId", schema.IdentifiersProperty}, key)
}

// checkProperty refuses a change, with nil for a removal, that Tarn cannot honour.
func checkProperty(key string, value *string) error {
	switch {
	case key == delta.FormatProperty && value != nil && *value == delta.IcebergFormat:
	case strings.HasPrefix(key, "tarn."):
		return fault.Invalidf("The table property %s is Tarn's own.", key)
	case value == nil:
	case key == "format-version":
		version, err := strconv.Atoi(*value)
		if err != nil {
			return fault.Invalidf("The format-version %q is not a number.", *value)
		}
		return checkFormatVersion(version)
	case key == view.CollectGarbage && !strings.EqualFold(*value, "false"):
		return fault.NotImplemented("%s = true, since only VACUUM knows all of a table's files", key)
	case key == "write.format.default" && !strings.EqualFold(*value, "parquet"):
		return fault.NotImplemented("Iceberg data files in the format %s", *value)
	}
	return nil
}
