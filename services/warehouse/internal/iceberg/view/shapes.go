package view

import (
	"encoding/json"
	"slices"
	"strconv"

	"tarn/internal/delta"
	"tarn/services/warehouse/internal/iceberg/datafile"
	"tarn/services/warehouse/internal/iceberg/manifest"
	"tarn/services/warehouse/internal/iceberg/schema"
)

const firstPartitionID = 1000

// shape is a schema and a way of partitioning that a table has had.
type shape struct {
	datafile.Table
	schemaID, specID int
	layout           *manifest.Layout
	// err says why Iceberg cannot express the shape.
	err error
}

// shapes is all that a table has had.
type shapes struct {
	of      map[*delta.Table]*shape
	history schema.History
	schemas []schema.Schema
	specs   []Spec
	// partitionIDs has the id of the partition field for each source column.
	partitionIDs map[int]int
}

func shapesOf(history []delta.Transition) *shapes {
	var tables []*delta.Table
	for _, transition := range history {
		if len(tables) == 0 || tables[len(tables)-1] != transition.Table {
			tables = append(tables, transition.Table)
		}
	}
	s := &shapes{of: map[*delta.Table]*shape{}, history: schema.Number(tables), partitionIDs: map[int]int{}}
	for i, table := range tables {
		columns := s.history.Schemas[i]
		next := &shape{Table: datafile.Table{Delta: table, Fields: columns.Fields, Mapping: s.history.Mapping}, schemaID: columns.ID}
		if next.err = table.CheckRead(); next.err == nil {
			next.err = s.history.Errors[i]
		}
		if next.err == nil {
			next.err = s.add(next, columns)
		}
		s.of[table] = next
	}
	return s
}

func (s *shapes) add(next *shape, columns schema.Schema) error {
	if !slices.ContainsFunc(s.schemas, func(known schema.Schema) bool { return known.ID == columns.ID }) {
		s.schemas = append(s.schemas, columns)
	}
	fields := []PartitionField{}
	var partition []manifest.PartitionColumn
	for _, index := range next.Delta.PartitionColumns {
		source := columns.Fields[index]
		if s.partitionIDs[source.ID] == 0 {
			s.partitionIDs[source.ID] = firstPartitionID + len(s.partitionIDs)
		}
		id := s.partitionIDs[source.ID]
		fields = append(fields, PartitionField{SourceID: source.ID, ID: id, Name: source.Name, Transform: "identity"})
		partition = append(partition, manifest.PartitionColumn{ID: id, Name: source.Name, Type: source.Type})
	}
	next.specID = slices.IndexFunc(s.specs, func(spec Spec) bool {
		return slices.EqualFunc(spec.Fields, fields, func(a, b PartitionField) bool { return a.ID == b.ID })
	})
	if next.specID < 0 {
		next.specID = len(s.specs)
		s.specs = append(s.specs, Spec{ID: next.specID, Fields: fields})
	}
	fieldsJSON, err := json.Marshal(fields)
	if err == nil {
		next.layout, err = manifest.NewLayout(columns, next.specID, fieldsJSON, partition)
	}
	return err
}

// namesAnother reports whether, in any schema, a column other than the field's source has its name.
// Java binds the specs to an older snapshot's schema too.
func (s *shapes) namesAnother(field PartitionField) bool {
	return slices.ContainsFunc(s.schemas, func(known schema.Schema) bool {
		return slices.ContainsFunc(known.Fields, func(f schema.Field) bool { return f.Name == field.Name && f.ID != field.SourceID })
	})
}

// specsUnder names each partition field after its column. Java refuses one that has another column's name.
func (s *shapes) specsUnder(current *shape) []Spec {
	specs := slices.Clone(s.specs)
	for i := range specs {
		specs[i].Fields = slices.Clone(specs[i].Fields)
		for j := range specs[i].Fields {
			field := &specs[i].Fields[j]
			if source := slices.IndexFunc(current.Fields, func(f schema.Field) bool { return f.ID == field.SourceID }); source >= 0 {
				field.Name = current.Fields[source].Name
			} else {
				field.Name += "_" + strconv.Itoa(field.ID)
			}
			if s.namesAnother(*field) {
				field.Name += "_" + strconv.Itoa(field.ID)
			}
		}
	}
	return specs
}
