// Package schema holds Iceberg's schemas, and converts between them and Delta's.
// A type that the other side cannot express is refused by name. It does no I/O.
package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// The names of the nested types.
const (
	Struct = "struct"
	List   = "list"
	Map    = "map"
)

// Schema is the columns of an Iceberg table.
type Schema struct {
	ID            int     `json:"schema-id"`
	Fields        []Field `json:"fields"`
	IdentifierIDs []int   `json:"identifier-field-ids,omitempty"`
}

// Field is a column, a member of a struct, or a part of a list or map.
type Field struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Required bool   `json:"required"`
	Type     Type   `json:"type"`
	Doc      string `json:"doc,omitempty"`
	// The defaults belong to format version 3, and are read only to be refused.
	InitialDefault any `json:"initial-default,omitempty"`
	WriteDefault   any `json:"write-default,omitempty"`
	// Physical is the name in the Delta table's data files. Only Number sets it.
	Physical string `json:"-"`
	// DeltaID is the field's id in Delta's column mapping, or 0. Only Number sets it.
	DeltaID int `json:"-"`
}

// Type is an Iceberg type.
type Type struct {
	// Name is Struct, List, Map, or a primitive's name such as "long" or "decimal(9, 2)".
	Name string
	// Fields holds a struct's members, a list's "element", or a map's "key" and "value".
	Fields []Field
}

// IsNested is true for structs, lists and maps.
func (t Type) IsNested() bool { return t.Name == Struct || t.Name == List || t.Name == Map }

// Decimal gives the digits of a decimal. For any other type, ok is false.
func (t Type) Decimal() (precision, scale int, ok bool) {
	_, err := fmt.Sscanf(t.Name, "decimal(%d,%d)", &precision, &scale)
	return precision, scale, err == nil
}

// Promotes reports whether Iceberg reads values of a primitive type as another, or the two are the same.
func Promotes(from, to Type) bool {
	if precision, scale, ok := from.Decimal(); ok {
		newPrecision, newScale, ok := to.Decimal()
		return ok && newScale == scale && newPrecision >= precision
	}
	return from.Name == to.Name || from.Name == "int" && to.Name == "long" || from.Name == "float" && to.Name == "double"
}

// Walk calls visit for each field at any depth, parents first.
func Walk(fields []Field, visit func(*Field)) {
	for i := range fields {
		visit(&fields[i])
		Walk(fields[i].Type.Fields, visit)
	}
}

// HighestID is the greatest id of a field at any depth.
func (s Schema) HighestID() (highest int) {
	Walk(s.Fields, func(f *Field) { highest = max(highest, f.ID) })
	return highest
}

// MarshalJSON implements json.Marshaler.
func (s Schema) MarshalJSON() ([]byte, error) {
	type plain Schema
	return json.Marshal(struct {
		Type string `json:"type"`
		plain
	}{Struct, plain(s)})
}

type nestedJSON struct {
	Type            string   `json:"type"`
	Fields          *[]Field `json:"fields,omitempty"`
	ElementID       *int     `json:"element-id,omitempty"`
	Element         *Type    `json:"element,omitempty"`
	ElementRequired *bool    `json:"element-required,omitempty"`
	KeyID           *int     `json:"key-id,omitempty"`
	Key             *Type    `json:"key,omitempty"`
	ValueID         *int     `json:"value-id,omitempty"`
	Value           *Type    `json:"value,omitempty"`
	ValueRequired   *bool    `json:"value-required,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (t Type) MarshalJSON() ([]byte, error) {
	nested := nestedJSON{Type: t.Name}
	switch t.Name {
	case Struct:
		nested.Fields = new(append([]Field{}, t.Fields...))
	case List:
		element := t.Fields[0]
		nested.ElementID, nested.Element, nested.ElementRequired = &element.ID, &element.Type, &element.Required
	case Map:
		key, value := t.Fields[0], t.Fields[1]
		nested.KeyID, nested.Key = &key.ID, &key.Type
		nested.ValueID, nested.Value, nested.ValueRequired = &value.ID, &value.Type, &value.Required
	default:
		return json.Marshal(t.Name)
	}
	return json.Marshal(nested)
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Type) UnmarshalJSON(data []byte) error {
	var n nestedJSON
	var target any = &n
	if bytes.HasPrefix(data, []byte(`"`)) {
		target = &n.Type
	}
	if err := json.Unmarshal(data, target); err != nil {
		return err
	}
	*t = Type{Name: n.Type}
	switch {
	case t.Name == Struct && n.Fields != nil:
		t.Fields = *n.Fields
	case t.Name == List && n.ElementID != nil && n.Element != nil && n.ElementRequired != nil:
		t.Fields = []Field{{ID: *n.ElementID, Name: "element", Required: *n.ElementRequired, Type: *n.Element}}
	case t.Name == Map && n.KeyID != nil && n.Key != nil && n.ValueID != nil && n.Value != nil && n.ValueRequired != nil:
		t.Fields = []Field{
			{ID: *n.KeyID, Name: "key", Required: true, Type: *n.Key},
			{ID: *n.ValueID, Name: "value", Required: *n.ValueRequired, Type: *n.Value},
		}
	case t.IsNested():
		return fmt.Errorf("the type %q is incomplete", t.Name)
	}
	return nil
}
