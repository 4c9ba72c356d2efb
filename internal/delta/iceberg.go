package delta

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"tarn/internal/fault"
)

// An Iceberg table is a Delta table that Iceberg's clients may write. Its columns are found by
// their ids, and it has no rule that such a client would not know to keep.

const (
	// FormatProperty is IcebergFormat on an Iceberg table.
	FormatProperty = "tarn.format"
	// IcebergFormat is also the word that follows USING.
	IcebergFormat = "iceberg"

	// nestedIDsKey holds the ids of a field's array elements and map entries, as Delta's own
	// Iceberg compatibility does. Its keys are like "PHYSICAL_NAME.element.key".
	nestedIDsKey = "delta.columnMapping.nested.ids"
)

// IsIceberg reports whether Iceberg's clients may write the table.
func (t *Table) IsIceberg() bool { return isIceberg(t.Metadata.Configuration) }

func isIceberg(config map[string]string) bool { return config[FormatProperty] == IcebergFormat }

// IsImpliedByIceberg reports whether a property follows from the table being an Iceberg table.
func IsImpliedByIceberg(key string) bool {
	return slices.Contains([]string{FormatProperty, propMappingMode, propMaxColumnID, propMinReader, propMinWriter}, key)
}

// NestedID is the id of what lies at a path such as "element" or "value.key" in the field's type, or 0.
func (f Field) NestedID(path string) int64 {
	ids, _ := f.Metadata[nestedIDsKey].(map[string]any)
	return idOf(ids[f.physicalName()+"."+path])
}

func (f Field) physicalName() string {
	name, _ := f.Metadata[physicalNameKey].(string)
	return name
}

func idOf(value any) int64 {
	switch id := value.(type) {
	case json.Number:
		number, _ := id.Int64()
		return number
	case int64:
		return id
	}
	return 0
}

// numberForIceberg gives each field, element, key and value that lacks an id one after lastID, and
// records the highest in config. Iceberg has no integer below 32 bits, so those become wider.
func numberForIceberg(schema []Field, config map[string]string, lastID int64) {
	eachField(schema, func(f *Field) {
		lastID = max(lastID, idOf(f.Metadata[columnIDKey]))
		eachNested(&f.Type, "", func(path string, _ *Type) { lastID = max(lastID, f.NestedID(path)) })
	})
	next := func() int64 {
		lastID++
		return lastID
	}
	eachField(schema, func(f *Field) {
		if f.Metadata[columnIDKey] == nil {
			f.set(columnIDKey, jsonNumber(next()))
			f.set(physicalNameKey, "col-"+uuid.NewString())
		}
		widenToInteger(&f.Type)
	})
	eachField(schema, func(f *Field) {
		ids := map[string]any{}
		eachNested(&f.Type, "", func(path string, t *Type) {
			widenToInteger(t)
			id := f.NestedID(path)
			if id == 0 {
				id = next()
			}
			ids[f.physicalName()+"."+path] = jsonNumber(id)
		})
		if len(ids) > 0 {
			f.set(nestedIDsKey, ids)
		}
	})
	config[propMaxColumnID] = strconv.FormatInt(lastID, 10)
}

func widenToInteger(t *Type) {
	if t.Name == "byte" || t.Name == "short" {
		t.Name = "integer"
	}
}

// eachNested visits the elements, keys and values in a type, down to the next struct.
func eachNested(t *Type, prefix string, visit func(path string, t *Type)) {
	step := func(name string, inner *Type) {
		visit(prefix+name, inner)
		eachNested(inner, prefix+name+".", visit)
	}
	switch {
	case t.Key != nil:
		step("key", t.Key)
		step("value", t.Element)
	case t.Element != nil:
		step("element", t.Element)
	}
}

// promotes reports whether Iceberg lets a column change from one type to another.
func promotes(from, to Type) bool {
	if from.family() == "decimal" && to.family() == "decimal" {
		return from.scale() == to.scale() && widens(from, to)
	}
	return from.Name == "integer" && to.Name == "long" || from.Name == "float" && to.Name == "double"
}

// Promote gives a field a wider type, if Iceberg allows that change.
func (f *Field) Promote(to Type) bool {
	if !promotes(f.Type, to) {
		return false
	}
	f.NoteWidening(f.Type, to, "")
	f.Type = to
	return true
}

// icebergObstacle names what an Iceberg client could not honour in the table, or is empty.
func (t *Table) icebergObstacle() string {
	if due := t.Obligations(Append); len(due) > 0 {
		return string(due[0])
	}
	switch {
	case !t.MapsByID():
		return "a column mapping mode other than id"
	case t.isTrue(propDeletionVectors):
		return "deletion vectors"
	case hasFieldKey(CharVarcharKey)(t):
		return "CHAR or VARCHAR of a limited length"
	case hasFieldKey(snowflakeDefaultKey)(t):
		return string(ColumnDefaults)
	case hasFieldKey(counterKey)(t):
		return string(IdentityColumns)
	case hasType("variant")(t):
		return "the type VARIANT"
	case hasType("void")(t):
		return "the type VOID"
	}
	return ""
}

// checkIceberg refuses a definition that gives an Iceberg table an obstacle. One that another
// engine gave to the previous definition, which may be nil, can still be taken away step by step.
func (t *Table) checkIceberg(previous *Table) error {
	if !t.IsIceberg() {
		return nil
	}
	obstacle := t.icebergObstacle()
	if obstacle == "" || previous != nil && previous.IsIceberg() && previous.icebergObstacle() == obstacle {
		return nil
	}
	return fault.NotImplemented("Iceberg tables with %s", obstacle)
}

// icebergSchema numbers a copy of the schema of a new Iceberg table, and turns column mapping on.
func icebergSchema(schema []Field, config map[string]string, lastID int64) Type {
	root := cloneType(structOf(schema))
	if _, given := config[propMappingMode]; !given {
		config[propMappingMode] = "id"
	}
	numberForIceberg(root.Fields, config, lastID)
	return root
}
