// Package derived is the stored form of Databricks' materialized views and streaming tables.
//
// Each is a managed Delta table. One property of its log holds its query and how far it has
// read its sources, so the commit that writes rows also records where they came from.
package derived

import (
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"tarn/internal/lake"
	"tarn/internal/sql/types"
)

// Property is the table property that holds a Definition. Users neither see nor set it.
const Property = "tarn.derived"

// Definition is what a refresh needs, and what the last one did.
type Definition struct {
	Query string `json:"query"`
	// Catalog, Schema, Zone and Lenient are those of the session that wrote the query.
	Catalog string `json:"catalog"`
	Schema  string `json:"schema"`
	Zone    string `json:"zone,omitempty"`
	Lenient bool   `json:"lenient,omitempty"`
	// Declared is true if the statement listed the columns, which then do not follow the query.
	Declared     bool          `json:"declared,omitempty"`
	Expectations []Expectation `json:"expectations,omitempty"`
	Schedule     Schedule      `json:"schedule,omitzero"`
	// Scheduled is when ALTER last gave it a schedule.
	Scheduled time.Time `json:"scheduled,omitzero"`

	// Refreshed is when the last refresh that succeeded began, and Recomputed whether it wrote all rows anew.
	Refreshed  time.Time `json:"refreshed"`
	Recomputed bool      `json:"recomputed,omitempty"`
	// Sources has the version of each Delta table that it read.
	Sources map[lake.Path]int64 `json:"sources,omitempty"`
	// Streams has an entry for each STREAM of the query. Generation counts the times that they began anew.
	Streams    []Position `json:"streams,omitempty"`
	Generation int64      `json:"generation,omitempty"`
	// Aggregates is true if the rows are the outcome of an aggregation over the streams.
	Aggregates bool `json:"aggregates,omitempty"`
}

// Position says how far a STREAM has been read. That of files has only Columns,
// as each file that was taken has an action of its own in the log.
type Position struct {
	// TableID is the id in a Delta table's log, and Version the last one taken.
	TableID string `json:"table_id,omitempty"`
	Version int64  `json:"version,omitempty"`

	// Columns is a struct of the columns that the files have had so far.
	Columns *types.Type `json:"columns,omitempty"`
}

// Expectation is CONSTRAINT name EXPECT (condition).
type Expectation struct {
	Name      string `json:"name"`
	Condition string `json:"condition"`
	// OnViolation is DropRow or FailUpdate. If it is empty, a row is counted and kept.
	OnViolation string `json:"on_violation,omitempty"`
}

// What an expectation may do about a row that breaks it.
const (
	DropRow    = "DROP ROW"
	FailUpdate = "FAIL UPDATE"
)

// Read takes the definition from the properties of a materialized view or streaming table.
func Read(properties map[string]string) (*Definition, error) {
	definition := &Definition{}
	if err := json.Unmarshal([]byte(properties[Property]), definition); err != nil {
		return nil, fmt.Errorf("the table's property %s has been damaged: %w", Property, err)
	}
	return definition, nil
}

// Encode gives the value of Property.
func (d *Definition) Encode() (string, error) {
	text, err := json.Marshal(d)
	return string(text), err
}

// Visible gives a table's properties without Property.
func Visible(properties map[string]string) map[string]string {
	visible := maps.Clone(properties)
	delete(visible, Property)
	return visible
}
