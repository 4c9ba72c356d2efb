package delta

import (
	"fmt"
	"slices"
)

const (
	propTypeWidening = "delta.enableTypeWidening"
	typeChangesKey   = "delta.typeChanges"
)

func usesTypeWidening(t *Table) bool {
	return t.isTrue(propTypeWidening) || hasFieldKey(typeChangesKey)(t)
}

// CanWiden reports whether the table lets a column change from one type to another and keep its files.
func (t *Table) CanWiden(from, to Type) bool {
	if t.IsIceberg() {
		return promotes(from, to)
	}
	return t.isTrue(propTypeWidening) && widens(from, to)
}

func widens(from, to Type) bool {
	integers := []string{"byte", "short", "integer", "long"}
	rank := slices.Index(integers, from.Name)
	switch {
	case to.family() == "decimal" && rank >= 0:
		whole, _ := to.digits()
		return whole >= 20 || whole >= 10 && from.Name != "long"
	case to.family() == "decimal" && from.family() == "decimal":
		whole, scale := from.digits()
		newWhole, newScale := to.digits()
		return newWhole >= whole && newScale >= scale
	case to.Name == "double":
		return from.Name == "float" || rank >= 0 && from.Name != "long"
	}
	return rank >= 0 && slices.Index(integers, to.Name) > rank || from.Name == "date" && to.Name == "timestamp_ntz"
}

// digits counts those of a decimal before and after its point.
func (t Type) digits() (whole, scale int) {
	var precision int
	if _, err := fmt.Sscanf(t.Name, "decimal(%d,%d)", &precision, &scale); err != nil {
		return 0, 0
	}
	return precision - scale, scale
}

// NoteWidening records a change of the field's type, or of that at a path such as "element" in it.
func (f *Field) NoteWidening(from, to Type, path string) {
	change := map[string]any{"fromType": from.Name, "toType": to.Name}
	if path != "" {
		change["fieldPath"] = path
	}
	changes, _ := f.Metadata[typeChangesKey].([]any)
	f.set(typeChangesKey, append(slices.Clip(changes), change))
}

// hasForeignBounds is true if older files have bounds for the field that its present type would misread.
func (f Field) hasForeignBounds() bool {
	changes, _ := f.Metadata[typeChangesKey].([]any)
	return slices.ContainsFunc(changes, func(entry any) bool {
		change, _ := entry.(map[string]any)
		return change["fromType"] == "float" || change["fromType"] == "date"
	})
}
