package schema

import (
	"encoding/json"
	"slices"

	"tarn/internal/delta"
)

// spareIDs is where the ids begin that Tarn chooses in a table with column
// mapping. They lie far above Delta's, so that a new column does not move them.
const spareIDs = 1_000_000

// History is the schemas that a Delta table has had, with one id for each field through all of them.
type History struct {
	// Schemas has an entry for each table given to Number. Equal schemas have the same ID.
	Schemas []Schema
	// Errors says, for each, why Iceberg cannot express it. Its schema is then empty.
	Errors []error
	// Mapping finds the fields of files that have no ids.
	Mapping []Mapped
	LastID  int
}

// Mapped is an entry of Iceberg's name mapping.
type Mapped struct {
	ID     int      `json:"field-id"`
	Names  []string `json:"names"`
	Fields []Mapped `json:"fields,omitempty"`
}

// lineage is one field through time. It ends where its type changes in a way that Iceberg does not allow.
type lineage struct {
	id, deltaID int
	physical    string
	latest      Type
	// lastSeen is the index of the newest schema that has the field.
	lastSeen int
	uses     []*Field
	children []*lineage
}

// Number converts the shapes that a table has had, oldest first. A field keeps the id that
// Delta's column mapping gives it. The others are numbered in order of first appearance.
func Number(tables []*delta.Table) History {
	h := History{Schemas: make([]Schema, len(tables)), Errors: make([]error, len(tables))}
	var root lineage
	var all []*lineage
	for i, table := range tables {
		h.Schemas[i].Fields, h.Errors[i] = fromDelta(table, table.Schema)
		all = root.follow(h.Schemas[i].Fields, i, all)
	}
	h.LastID = assignIDs(all)
	for i, table := range tables {
		h.LastID = max(h.LastID, int(table.LastFieldID())) // Files may hold a field that no schema here has.
		h.Schemas[i].IdentifierIDs = identifiers(table, h.Schemas[i].Fields)
	}
	h.Mapping = root.mapping()
	next := 0
	for i := range h.Schemas {
		same := slices.IndexFunc(h.Schemas[:i], func(s Schema) bool {
			return sameFields(s.Fields, h.Schemas[i].Fields) && slices.Equal(s.IdentifierIDs, h.Schemas[i].IdentifierIDs)
		})
		if same >= 0 {
			h.Schemas[i].ID = h.Schemas[same].ID
		} else {
			h.Schemas[i].ID, next = next, next+1
		}
	}
	return h
}

// IdentifiersProperty is the table property that holds, as a JSON list, the ids of the fields that identify a row.
const IdentifiersProperty = "tarn.identifierFields"

// identifiers gives none once SQL has dropped one of the fields, or made it optional.
func identifiers(table *delta.Table, fields []Field) (ids []int) {
	_ = json.Unmarshal([]byte(table.Metadata.Configuration[IdentifiersProperty]), &ids) // Most tables have none.
	found := 0
	Walk(fields, func(f *Field) {
		if f.Required && slices.Contains(ids, f.ID) {
			found++
		}
	})
	if found != len(ids) {
		return nil
	}
	return ids
}

// follow ties fields to the children of l, and appends the lineages that it has to begin.
func (l *lineage) follow(fields []Field, index int, all []*lineage) []*lineage {
	found := make([]*lineage, len(fields))
	for i := range fields {
		field := &fields[i]
		child := l.child(field)
		if child == nil {
			child = &lineage{physical: field.Physical}
			l.children, all = append(l.children, child), append(all, child)
		}
		child.deltaID, child.latest, child.lastSeen = max(child.deltaID, field.DeltaID), field.Type, index
		child.uses, found[i] = append(child.uses, field), child
	}
	for i, child := range found {
		all = child.follow(fields[i].Type.Fields, index, all)
	}
	return all
}

func (l *lineage) child(field *Field) *lineage {
	for _, child := range slices.Backward(l.children) {
		sameID := child.deltaID == field.DeltaID || child.deltaID == 0 || field.DeltaID == 0
		if child.physical == field.Physical && sameID && Promotes(child.latest, field.Type) {
			return child
		}
	}
	return nil
}

// assignIDs gives the highest id. Where REPLACE TABLE has used one of Delta's ids twice, the newer field keeps it.
func assignIDs(all []*lineage) (last int) {
	owners := map[int]*lineage{}
	for _, l := range all {
		if owner := owners[l.deltaID]; l.deltaID > 0 && (owner == nil || l.lastSeen > owner.lastSeen) {
			owners[l.deltaID] = l
		}
	}
	spare := 0
	if len(owners) > 0 {
		spare = spareIDs
	}
	for _, l := range all {
		if l.id = l.deltaID; owners[l.deltaID] != l {
			spare++
			for owners[spare] != nil {
				spare++
			}
			l.id = spare
		}
		for _, field := range l.uses {
			field.ID = l.id
		}
		last = max(last, l.id)
	}
	return last
}

// mapping gives each name to the field that had it last.
func (l *lineage) mapping() []Mapped {
	var mapped []Mapped
	for _, child := range l.children {
		supersedes := func(other *lineage) bool { return other.lastSeen > child.lastSeen && other.physical == child.physical }
		if !slices.ContainsFunc(l.children, supersedes) {
			mapped = append(mapped, Mapped{ID: child.id, Names: []string{child.physical}, Fields: child.mapping()})
		}
	}
	return mapped
}

func sameFields(a, b []Field) bool {
	return slices.EqualFunc(a, b, func(x, y Field) bool {
		return x.ID == y.ID && x.Name == y.Name && x.Required == y.Required && x.Doc == y.Doc &&
			x.Type.Name == y.Type.Name && sameFields(x.Type.Fields, y.Type.Fields)
	})
}
