package describe

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tarn/internal/sql/types"
)

// Information is the text that SHOW TABLE EXTENDED gives for a table.
func (t *Table) Information() string {
	var text strings.Builder
	for _, d := range slices.Concat(t.nameDetails(), t.details()) {
		if d.label != "Comment" {
			fmt.Fprintf(&text, "%s: %s\n", d.label, d.text)
		}
	}
	if t.Snapshot != nil {
		_, bytes := t.Snapshot.Size()
		fmt.Fprintf(&text, "Statistics: %d bytes\n", bytes)
	}
	if names := t.PartitionColumns(); len(names) > 0 {
		fmt.Fprintf(&text, "Partition Columns: [%s]\n", quotedList(names))
	}
	// dbt takes for the comment all that stands between its label and the last one.
	if comment := t.Comment(); comment != "" {
		fmt.Fprintf(&text, "Comment: %s\n", comment)
	}
	text.WriteString("Schema: root\n")
	writeTree(&text, " |", types.Struct(t.Columns...))
	return text.String() + "\n"
}

// writeTree lists the parts of a type as Spark's printSchema does.
func writeTree(text *strings.Builder, indent string, t types.Type) {
	line := func(name string, part types.Type, note string) {
		fmt.Fprintf(text, "%s-- %s: %s%s\n", indent, name, treeName(part.Plain()), note)
		writeTree(text, indent+"    |", part)
	}
	switch t.Kind {
	case types.KindArray:
		line("element", *t.Element, fmt.Sprintf(" (containsNull = %t)", !t.ElementNotNull))
	case types.KindMap:
		line("key", *t.Key, "")
		line("value", *t.Element, fmt.Sprintf(" (valueContainsNull = %t)", !t.ElementNotNull))
	case types.KindStruct:
		for _, field := range t.Fields {
			line(field.Name, field.Type, fmt.Sprintf(" (nullable = %t)", !field.NotNull))
		}
	}
}

// treeName is a type's name in Spark's JSON notation, without its parts.
func treeName(t types.Type) string {
	var name string
	if notation, err := json.Marshal(t); err != nil || json.Unmarshal(notation, &name) != nil {
		return strings.ToLower(t.Kind.String())
	}
	return name
}
