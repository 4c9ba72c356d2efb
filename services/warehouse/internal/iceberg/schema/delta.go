package schema

import (
	"encoding/json"
	"fmt"
	"strconv"

	"tarn/internal/delta"
	"tarn/internal/fault"
)

// Keys of a Delta field's metadata, as Delta's own Iceberg support writes them.
const (
	IDKey           = "delta.columnMapping.id"
	PhysicalNameKey = "delta.columnMapping.physicalName"
	// NestedIDsKey holds the ids of elements, keys and values, under paths such as "PHYSICAL-NAME.element.key".
	NestedIDsKey = "delta.columnMapping.nested.ids"
)

// deltaNames has the Delta type for each Iceberg primitive but the decimal.
var deltaNames = map[string]string{
	"boolean": "boolean", "int": "integer", "long": "long", "float": "float", "double": "double", "string": "string",
	"binary": "binary", "date": "date", "timestamp": "timestamp_ntz", "timestamptz": "timestamp",
}

// ToDelta gives the columns of a Delta table whose column mapping has the fields' ids.
// A field's physical name is "col-ID".
func ToDelta(fields []Field) ([]delta.Field, error) {
	converted := make([]delta.Field, len(fields))
	for i, field := range fields {
		if field.InitialDefault != nil || field.WriteDefault != nil {
			return nil, fault.NotImplemented("Iceberg's column defaults (of %s)", field.Name)
		}
		physical, nestedIDs := "col-"+strconv.Itoa(field.ID), map[string]any{}
		t, err := toDeltaType(field.Type, field.Name, physical, nestedIDs)
		if err != nil {
			return nil, err
		}
		metadata := map[string]any{IDKey: json.Number(strconv.Itoa(field.ID)), PhysicalNameKey: physical}
		if len(nestedIDs) > 0 {
			metadata[NestedIDsKey] = nestedIDs
		}
		if field.Doc != "" {
			metadata[delta.CommentKey] = field.Doc
		}
		converted[i] = delta.Field{Name: field.Name, Type: t, Nullable: !field.Required, Metadata: metadata}
	}
	return converted, nil
}

func toDeltaType(t Type, column, path string, nestedIDs map[string]any) (delta.Type, error) {
	if t.Name == Struct {
		fields, err := ToDelta(t.Fields)
		return delta.Type{Name: "struct", Fields: fields}, err
	}
	if !t.IsNested() {
		return toDeltaPrimitive(t, column)
	}
	parts := make([]delta.Type, len(t.Fields))
	for i, part := range t.Fields {
		partPath := path + "." + part.Name
		nestedIDs[partPath] = json.Number(strconv.Itoa(part.ID))
		var err error
		if parts[i], err = toDeltaType(part.Type, column, partPath, nestedIDs); err != nil {
			return delta.Type{}, err
		}
	}
	if t.Name == List {
		return delta.Type{Name: "array", Element: &parts[0], ContainsNull: !t.Fields[0].Required}, nil
	}
	return delta.Type{Name: "map", Key: &parts[0], Element: &parts[1], ContainsNull: !t.Fields[1].Required}, nil
}

func toDeltaPrimitive(t Type, column string) (delta.Type, error) {
	if precision, scale, ok := t.Decimal(); ok {
		if precision < 1 || precision > 38 || scale < 0 || scale > precision {
			return delta.Type{}, fault.Invalidf("The type %s of the column %s is not a valid decimal.", t.Name, column)
		}
		return delta.Type{Name: fmt.Sprintf("decimal(%d,%d)", precision, scale)}, nil
	}
	name, ok := deltaNames[t.Name]
	if !ok {
		return delta.Type{}, fault.NotImplemented("the Iceberg type %s (of the column %s), which Delta lacks", t.Name, column)
	}
	return delta.Type{Name: name}, nil
}

// fromDelta converts fields, and leaves each ID at 0.
func fromDelta(table *delta.Table, fields []delta.Field) ([]Field, error) {
	converted := make([]Field, len(fields))
	for i, field := range fields {
		physical := table.PhysicalName(field)
		t, err := fromDeltaType(table, field, field.Type, physical)
		if err != nil {
			return nil, err
		}
		doc, _ := field.Metadata[delta.CommentKey].(string)
		converted[i] = Field{Name: field.Name, Required: !field.Nullable, Type: t, Doc: doc, Physical: physical, DeltaID: int(table.ID(field))}
	}
	return converted, nil
}

// fromDeltaType converts the type of owner, or one that lies at a path in its lists and maps.
func fromDeltaType(table *delta.Table, owner delta.Field, t delta.Type, path string) (Type, error) {
	part := func(name string, inner *delta.Type, required bool) (Field, error) {
		converted, err := fromDeltaType(table, owner, *inner, path+"."+name)
		return Field{Name: name, Required: required, Type: converted, Physical: name, DeltaID: nestedID(table, owner, path+"."+name)}, err
	}
	switch t.Name {
	case "struct":
		fields, err := fromDelta(table, t.Fields)
		return Type{Name: Struct, Fields: fields}, err
	case "array":
		element, err := part("element", t.Element, !t.ContainsNull)
		return Type{Name: List, Fields: []Field{element}}, err
	case "map":
		key, err := part("key", t.Key, true)
		if err != nil {
			return Type{}, err
		}
		value, err := part("value", t.Element, !t.ContainsNull)
		return Type{Name: Map, Fields: []Field{key, value}}, err
	}
	return fromDeltaPrimitive(t, owner.Name)
}

func nestedID(table *delta.Table, owner delta.Field, path string) int {
	ids, _ := owner.Metadata[NestedIDsKey].(map[string]any)
	number, _ := ids[path].(json.Number)
	id, err := strconv.Atoi(number.String())
	if err != nil || !table.ColumnMapping() {
		return 0
	}
	return id
}

func fromDeltaPrimitive(t delta.Type, column string) (Type, error) {
	if precision, scale, ok := (Type{Name: t.Name}).Decimal(); ok {
		return Type{Name: fmt.Sprintf("decimal(%d, %d)", precision, scale)}, nil
	}
	if t.Name == "byte" || t.Name == "short" {
		return Type{Name: "int"}, nil
	}
	for name, deltaName := range deltaNames {
		if deltaName == t.Name {
			return Type{Name: name}, nil
		}
	}
	return Type{}, fault.NotImplemented("reading the column %s through Iceberg, whose format version 2 lacks the type %s", column, t.Name)
}
