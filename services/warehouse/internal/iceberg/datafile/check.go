package datafile

import (
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/parquet"
	pq "github.com/apache/arrow-go/v18/parquet/schema"

	"tarn/internal/delta"
	"tarn/services/warehouse/internal/iceberg/schema"
	"tarn/services/warehouse/internal/parquetscan"
)

// check compares how Iceberg and Delta find the fields of one file.
type check struct {
	Table
	file delta.File
	// byID is set if the file has field ids. Readers disagree on one that has only some, so it must have all.
	byID bool
}

// resolve gives the id that Iceberg takes a node to have, which is 0 for none, and the mapping of its parts.
func (c check) resolve(node pq.Node, name string, mapping []schema.Mapped) (int, []schema.Mapped) {
	if c.byID {
		return max(int(node.FieldID()), 0), nil
	}
	for _, mapped := range mapping {
		if slices.Contains(mapped.Names, name) {
			return mapped.ID, mapped.Fields
		}
	}
	return 0, nil
}

// members checks the fields of a struct. Names is its path through structs, or has one empty name inside a list or map.
func (c check) members(group *pq.GroupNode, fields []schema.Field, mapping []schema.Mapped, names delta.Column) bool {
	read := map[pq.Node]bool{}
	for _, field := range fields {
		node := c.find(group, field)
		if node == nil {
			continue
		}
		read[node] = true
		if !c.field(node, node.Name(), field, mapping, append(slices.Clip(names), field.Name)) {
			return false
		}
	}
	for _, node := range children(group) {
		if !read[node] && !c.isIgnored(node, node.Name(), mapping) {
			return false
		}
	}
	// Some readers take a struct of which they read no member to be NULL.
	return len(read) > 0
}

// isIgnored reports whether Iceberg's readers pass over a node, as SQL does. They need an id for it all the same.
func (c check) isIgnored(node pq.Node, name string, mapping []schema.Mapped) bool {
	id, inner := c.resolve(node, name, mapping)
	taken := id == 0
	schema.Walk(c.Fields, func(field *schema.Field) { taken = taken || field.ID == id })
	if taken {
		return false
	}
	parts, names := partsOf(node)
	for i, part := range parts {
		if !c.isIgnored(part, names[i], inner) {
			return false
		}
	}
	return true
}

// partsOf gives the nodes that Iceberg has ids for, directly inside one, and their names in a mapping.
func partsOf(node pq.Node) (parts []pq.Node, names []string) {
	parts = children(node)
	switch {
	case kindOf(node) == schema.List:
		return children(parts[0]), []string{"element"}
	case kindOf(node) == schema.Map:
		return children(parts[0]), []string{"key", "value"}
	}
	for _, part := range parts {
		names = append(names, part.Name())
	}
	return parts, names
}

// kindOf names a nested type in its standard form. It is empty for a primitive, and for the forms of older writers.
func kindOf(node pq.Node) string {
	group, ok := node.(*pq.GroupNode)
	if !ok || group.NumFields() == 0 {
		return ""
	}
	switch group.LogicalType().(type) {
	case pq.ListLogicalType:
		if parquetscan.ListElement(group) != nil {
			return schema.List
		}
	case pq.MapLogicalType:
		if len(children(group.Field(0))) == 2 {
			return schema.Map
		}
	case pq.NoLogicalType, nil:
		return schema.Struct
	}
	return ""
}

func (c check) field(node pq.Node, name string, field schema.Field, mapping []schema.Mapped, names delta.Column) bool {
	id, inner := c.resolve(node, name, mapping)
	if id != field.ID || node.RepetitionType() == parquet.Repetitions.Repeated {
		return false
	}
	if leaf, ok := node.(*pq.PrimitiveNode); ok {
		if leaf.PhysicalType() == parquet.Types.Int96 {
			return field.Type.Name == "timestamptz" && fitsNanoseconds(c.Delta.Bounds(c.file, names))
		}
		return schema.Promotes(schema.OfParquet(leaf), field.Type)
	}
	if kindOf(node) != field.Type.Name {
		return false
	}
	if field.Type.Name == schema.Struct {
		return c.members(node.(*pq.GroupNode), field.Type.Fields, inner, names)
	}
	parts, partNames := partsOf(node)
	for i, part := range parts {
		if !c.field(part, partNames[i], field.Type.Fields[i], inner, delta.Column{""}) {
			return false
		}
	}
	return true
}

// fitsNanoseconds reports whether Arrow, which reads INT96 as nanoseconds, can hold a column's values.
func fitsNanoseconds(bounds delta.Bounds) bool {
	low, hasLow := bounds.Low.(delta.Timestamp)
	high, hasHigh := bounds.High.(delta.Timestamp)
	first, last := time.Date(1678, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2262, 1, 1, 0, 0, 0, 0, time.UTC)
	return bounds.OnlyNulls || hasLow && hasHigh && low.Time().After(first) && high.Time().Before(last)
}
