package commit

import (
	"cmp"
	"slices"
	"strings"

	"tarn/internal/fault"
	"tarn/services/warehouse/internal/iceberg/schema"
	"tarn/services/warehouse/internal/iceberg/view"
)

// lastAdded stands for the id of the schema or spec that the request added last.
const lastAdded = -1

// target is the table as a request's updates leave it.
type target struct {
	// current is empty for a new table.
	current        *view.Metadata
	uuid, location string

	// schemas and specs end in those that the request added.
	schemas []schema.Schema
	specs   []view.Spec
	schema  schema.Schema
	spec    view.Spec
	// lastFieldID is the highest id in any schema.
	lastFieldID int
	// properties has nil for one that is removed.
	properties map[string]*string

	added []view.Snapshot
	// head is the snapshot of the branch main, if it has one.
	head *int64
	// chain has the added snapshots, from the first to the head.
	chain []view.Snapshot
}

// missingActions names what Delta has no place for.
var missingActions = map[string]string{
	"remove-snapshots":            "expiring snapshots through Iceberg (VACUUM deletes old files)",
	"remove-schemas":              "removing an Iceberg table's old schemas",
	"remove-partition-specs":      "removing an Iceberg table's old partition specs",
	"set-statistics":              "Iceberg's statistics files",
	"remove-statistics":           "Iceberg's statistics files",
	"set-partition-statistics":    "Iceberg's partition statistics files",
	"remove-partition-statistics": "Iceberg's partition statistics files",
	"add-encryption-key":          "Iceberg's encryption keys",
	"remove-encryption-key":       "Iceberg's encryption keys",
}

// apply checks the request's requirements, and works out where its updates lead.
func (r *Request) apply(current *view.Metadata) (*target, error) {
	if err := r.check(current); err != nil {
		return nil, err
	}
	t := &target{
		current: current, uuid: current.TableUUID, location: current.Location, head: current.CurrentSnapshotID,
		schemas: slices.Clone(current.Schemas), specs: slices.Clone(current.Specs),
		lastFieldID: current.LastColumnID, properties: map[string]*string{},
	}
	t.schema, _ = t.findSchema(current.CurrentSchemaID)
	t.spec, _ = t.findSpec(current.DefaultSpecID)
	for _, u := range r.Updates {
		if err := t.apply(u); err != nil {
			return nil, err
		}
	}
	return t, t.link()
}

func (t *target) apply(u update) (err error) {
	switch {
	case u.Action == "assign-uuid":
		return settle(&t.uuid, strings.ToLower(u.UUID), "changing a table's UUID")
	case u.Action == "set-location":
		return settle(&t.location, strings.TrimRight(u.Location, "/"), "changing a table's location")
	case u.Action == "upgrade-format-version":
		return checkFormatVersion(u.FormatVersion)
	case u.Action == "add-schema" && u.Schema != nil:
		t.schemas, t.lastFieldID = append(t.schemas, *u.Schema), max(t.lastFieldID, u.Schema.HighestID())
	case u.Action == "set-current-schema" && u.SchemaID != nil:
		t.schema, err = t.findSchema(*u.SchemaID)
	case u.Action == "add-spec" && u.Spec != nil:
		t.specs = append(t.specs, *u.Spec)
		return checkTransforms(*u.Spec)
	case u.Action == "set-default-spec" && u.SpecID != nil:
		t.spec, err = t.findSpec(*u.SpecID)
	case u.Action == "add-sort-order" && u.SortOrder != nil:
		return checkUnsorted(u.SortOrder)
	case u.Action == "set-default-sort-order": // There is only the one without fields.
	case u.Action == "add-snapshot" && u.Snapshot != nil:
		return t.addSnapshot(*u.Snapshot)
	case u.Action == "set-snapshot-ref":
		t.head = &u.SnapshotID
		return checkRef(u)
	case u.Action == "remove-snapshot-ref":
		t.head = nil
		return checkRef(u)
	case u.Action == "set-properties":
		for key, value := range u.Updates {
			t.properties[key] = &value
		}
	case u.Action == "remove-properties":
		for _, key := range u.Removals {
			t.properties[key] = nil
		}
	case missingActions[u.Action] != "":
		return fault.NotImplemented("%s", missingActions[u.Action])
	default:
		return fault.Invalidf("The update %q is unknown, or lacks its value.", u.Action)
	}
	return err
}

// settle sets a value that a table gets once.
func settle(held *string, value, change string) error {
	if *held != "" && *held != value {
		return fault.NotImplemented("%s", change)
	}
	*held = value
	return nil
}

func checkFormatVersion(version int) error {
	if version != formatVersion {
		return fault.NotImplemented("Iceberg's format version %d", version)
	}
	return nil
}

func checkTransforms(spec view.Spec) error {
	for _, field := range spec.Fields {
		if field.Transform != "identity" {
			return fault.NotImplemented("Iceberg's partition transform %s, as Delta partitions only by a column's own value", field.Transform)
		}
	}
	return nil
}

func checkUnsorted(order *view.SortOrder) error {
	if order != nil && len(order.Fields) > 0 {
		return fault.NotImplemented("Iceberg's sort orders")
	}
	return nil
}

func checkRef(u update) error {
	switch {
	case u.RefName != mainBranch || u.RefType == "tag":
		return fault.NotImplemented("Iceberg's branches and tags, such as %s", u.RefName)
	case cmp.Or(u.MaxRefAge, u.MaxSnapshotAge, u.MinSnapshots) != nil:
		return fault.NotImplemented("the retention of an Iceberg branch")
	}
	return nil
}

func (t *target) findSchema(id int) (schema.Schema, error) {
	for i, candidate := range slices.Backward(t.schemas) {
		if candidate.ID == id || id == lastAdded && i >= len(t.current.Schemas) {
			return candidate, nil
		}
	}
	return schema.Schema{}, fault.Invalidf("The table has no schema with the id %d.", id)
}

func (t *target) findSpec(id int) (view.Spec, error) {
	for i, candidate := range slices.Backward(t.specs) {
		if candidate.ID == id || id == lastAdded && i >= len(t.current.Specs) {
			return candidate, nil
		}
	}
	return view.Spec{}, fault.Invalidf("The table has no partition spec with the id %d.", id)
}

func indexOfSnapshot(snapshots []view.Snapshot, id int64) int {
	return slices.IndexFunc(snapshots, func(s view.Snapshot) bool { return s.ID == id })
}

func (t *target) addSnapshot(snapshot view.Snapshot) error {
	if indexOfSnapshot(t.current.Snapshots, snapshot.ID) >= 0 || indexOfSnapshot(t.added, snapshot.ID) >= 0 {
		return fault.Invalidf("The table already has a snapshot with the id %d.", snapshot.ID)
	}
	t.added = append(t.added, snapshot)
	return nil
}

// link finds the chain of snapshots. A Delta table's history is one line, so it must have them
// all, and start at the current one. Only one that replaces the table starts from nothing.
func (t *target) link() error {
	loose, at := slices.Clone(t.added), t.head
	for at != nil {
		i := indexOfSnapshot(loose, *at)
		if i < 0 {
			break
		}
		t.chain, at = slices.Insert(t.chain, 0, loose[i]), loose[i].ParentID
		loose = slices.Delete(loose, i, i+1)
	}
	switch {
	case len(loose) > 0:
		return fault.NotImplemented("Iceberg's staged snapshots, which are on no branch")
	case at == nil || spell(at) == spell(t.current.CurrentSnapshotID):
		return nil
	case len(t.chain) > 0:
		return failed("the branch main has changed: expected %s, found %s", spell(at), spell(t.current.CurrentSnapshotID))
	}
	return fault.NotImplemented("rolling a table back through Iceberg (use RESTORE)")
}

// changesFiles reports whether the branch main moves.
func (t *target) changesFiles() bool { return spell(t.head) != spell(t.current.CurrentSnapshotID) }
