package delta

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

// Draft is a copy of a table's definition, to be changed and given to Alter or Copy.
// A field keeps its data through a rename, and a new one needs no id or physical name.
type Draft struct {
	Schema           []Field
	PartitionColumns []string
	Description      string

	base   *Snapshot
	config map[string]string
	// named has the features that were asked for.
	named []string
	// unmapped is set once the fields have lost their ids and physical names.
	unmapped bool
	// mappedFields is set once MapColumns has given them those, and rewrites by RewriteRows.
	mappedFields, rewrites bool
	// reservedID is the highest field id that an Iceberg client has given out.
	reservedID int64
	// dropped names a feature to take out of the protocol.
	dropped string
	// clusterBy has new clustering columns, if recluster is set.
	clusterBy [][]string
	recluster bool
}

// Draft starts a change of the table's definition.
func (s *Snapshot) Draft() *Draft {
	return &Draft{
		Schema: cloneType(structOf(s.Schema)).Fields, PartitionColumns: slices.Clone(s.Metadata.PartitionColumns),
		Description: s.Metadata.Description, base: s, config: cloneMap(s.Metadata.Configuration),
	}
}

func cloneType(t Type) Type {
	if t.Key != nil {
		t.Key = new(cloneType(*t.Key))
	}
	if t.Element != nil {
		t.Element = new(cloneType(*t.Element))
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i].Type, t.Fields[i].Metadata = cloneType(field.Type), cloneMap(field.Metadata)
	}
	return t
}

// SetProperties checks properties that a user gave, and adds them.
func (d *Draft) SetProperties(given map[string]string) error {
	checked, named, err := checkProperties(given)
	maps.Copy(d.config, checked)
	d.named = append(d.named, named...)
	return err
}

// UnsetProperty removes a property, if the table has it. Delta's own match in any case.
func (d *Draft) UnsetProperty(key string) error {
	if i := slices.IndexFunc(properties, func(p property) bool { return strings.EqualFold(p.name, key) }); i >= 0 {
		if key = properties[i].name; properties[i].rule == nil {
			return fault.New(fault.Invalid, ReasonFixedProperty, "The table property %s cannot be unset by the user.", key)
		}
	}
	delete(d.config, key)
	return nil
}

// FollowColumn makes the partition columns and the properties follow a column that
// was renamed, or dropped if newName is empty.
func (d *Draft) FollowColumn(path []string, newName string) {
	if i := slices.IndexFunc(d.PartitionColumns, func(name string) bool { return strings.EqualFold(name, path[0]) }); i >= 0 {
		d.PartitionColumns[i] = newName
	}
	list, ok := d.config[propStatsColumns]
	if !ok {
		return
	}
	var kept []string
	for _, names := range splitColumnList(list) {
		if len(names) >= len(path) && slices.EqualFunc(names[:len(path)], path, strings.EqualFold) {
			if newName == "" {
				continue
			}
			names[len(path)-1] = newName
		}
		for i, name := range names {
			if strings.ContainsAny(name, ".,` \t\n") {
				names[i] = "`" + strings.ReplaceAll(name, "`", "``") + "`"
			}
		}
		kept = append(kept, strings.Join(names, "."))
	}
	d.config[propStatsColumns] = strings.Join(kept, ",")
}

// RemovesMapping reports whether the draft turns column mapping off, so that the rows need new files.
func (d *Draft) RemovesMapping() bool { return d.base.ColumnMapping() && !d.isMapped() }

func (d *Draft) isMapped() bool {
	mode := d.config[propMappingMode]
	return mode != "" && !strings.EqualFold(mode, "none")
}

// Alter starts a commit that gives a table the draft's definition, and keeps its files.
// If the draft RemovesMapping, it removes them, and the caller writes the rows again.
func (s *Store) Alter(d *Draft) (*Transaction, error) {
	if err := d.base.checkWrite(); err != nil {
		return nil, err
	}
	mode := Append
	if d.rewrites {
		mode = Overwrite
	}
	if d.RemovesMapping() {
		mode = Overwrite
		d.unmapColumns()
	}
	table, err := d.finish(d.base.Path, d.base.Metadata, d.base.Protocol)
	if err != nil {
		return nil, err
	}
	tx, err := s.newTransaction(d.base, table, mode, table.Obligations(mode))
	if err != nil {
		return nil, err
	}
	tx.ownAccount = true
	tx.backfill()
	if d.recluster {
		return tx, tx.cluster(d.clusterBy)
	}
	return tx, tx.keepClustering(d.base)
}

// finish checks the draft, and makes of it a table that has the given identity and at least the given protocol.
func (d *Draft) finish(path lake.Path, metadata Metadata, protocol Protocol) (*Table, error) {
	staysEmpty := len(d.Schema)+len(d.base.Schema) == 0
	if err := checkColumns(d.Schema); err != nil && !staysEmpty {
		return nil, err
	}
	if len(d.PartitionColumns) == len(d.Schema) && !staysEmpty {
		return nil, fault.New(fault.Invalid, ReasonOnlyPartitionsLeft, "Cannot use all columns for partition columns.")
	}
	if err := d.mapColumns(); err != nil {
		return nil, err
	}
	schema, err := json.Marshal(structOf(d.Schema))
	if err != nil {
		return nil, err
	}
	if d.dropped != "" {
		protocol = protocol.without(d.dropped)
	}
	if err := d.keepTrackingColumns(); err != nil {
		return nil, err
	}
	floor := higher(takeVersions(d.config), protocol)
	metadata.SchemaString, metadata.Description, metadata.Configuration = string(schema), d.Description, d.config
	metadata.PartitionColumns = append([]string{}, d.PartitionColumns...)
	table, err := newTable(path, Protocol{}, metadata)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(table.checkIceberg(d.base.Table), table.checkDefaultsAllowed(floor, d.named)); err != nil {
		return nil, err
	}
	if table.Protocol = protocolFor(table, floor, d.named); d.dropped == "" && table.Protocol.equals(protocol) {
		table.Protocol = protocol
	}
	return table, table.checkPropertiesFitSchema()
}

func (p Protocol) equals(other Protocol) bool {
	sorted := func(names []string) []string { return slices.Sorted(slices.Values(names)) }
	return p.MinReaderVersion == other.MinReaderVersion && p.MinWriterVersion == other.MinWriterVersion &&
		slices.Equal(sorted(p.WriterFeatures), sorted(other.WriterFeatures))
}

// mapColumns gives an id and a physical name to each field that needs them. When mapping
// is being switched on, that name is the one which the files already have.
func (d *Draft) mapColumns() error {
	mode, wasMapped := strings.ToLower(d.config[propMappingMode]), d.base.ColumnMapping() || d.mappedFields
	switch {
	case d.RemovesMapping() && !d.unmapped:
		return fault.NotImplemented("removing column mapping from the copy of a table")
	case mode == "id" && d.base.mappingMode() != mode, mode == "name" && d.base.mappingMode() == "id":
		return fault.New(fault.Invalid, ReasonMappingModeChange, "The column mapping mode of an existing table cannot be changed to '%s'.", mode)
	case !d.isMapped():
		return checkUnmappedNames(d.Schema)
	}
	lastID := d.base.number(propMaxColumnID, 0, 0)
	if d.mappedFields {
		lastID, _ = strconv.ParseInt(d.config[propMaxColumnID], 10, 64) // An earlier call wrote it.
	}
	if wasMapped && isIceberg(d.config) {
		numberForIceberg(d.Schema, d.config, max(lastID, d.reservedID))
		return nil
	}
	eachField(d.Schema, func(f *Field) {
		if wasMapped && f.Metadata[columnIDKey] != nil {
			return
		}
		lastID++
		f.set(columnIDKey, jsonNumber(lastID))
		if f.set(physicalNameKey, f.Name); wasMapped {
			f.set(physicalNameKey, "col-"+uuid.NewString())
		}
	})
	d.config[propMappingMode], d.config[propMaxColumnID] = mode, strconv.FormatInt(lastID, 10)
	return nil
}

func (d *Draft) unmapColumns() {
	eachField(d.Schema, func(f *Field) {
		delete(f.Metadata, columnIDKey)
		delete(f.Metadata, physicalNameKey)
	})
	delete(d.config, propMaxColumnID)
	d.unmapped, d.clusterBy, d.recluster = true, d.base.ClusteringColumns(), true
}

// eachField visits the fields at every depth, each before those in it.
func eachField(fields []Field, visit func(*Field)) {
	var descend func(t *Type)
	descend = func(t *Type) {
		if t != nil {
			descend(t.Key)
			descend(t.Element)
			eachField(t.Fields, visit)
		}
	}
	for i := range fields {
		visit(&fields[i])
		descend(&fields[i].Type)
	}
}
