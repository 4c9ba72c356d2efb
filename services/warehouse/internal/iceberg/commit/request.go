package commit

import (
	"encoding/json"
	"fmt"
	"strings"

	"tarn/internal/fault"
	"tarn/services/warehouse/internal/iceberg/schema"
	"tarn/services/warehouse/internal/iceberg/view"
)

// ReasonRequirement is the reason of the Conflict for a requirement that does not hold.
const ReasonRequirement = "ICEBERG_REQUIREMENT_FAILED"

const mainBranch = "main"

// Request is the protocol's CommitTableRequest.
type Request struct {
	Requirements []requirement `json:"requirements"`
	Updates      []update      `json:"updates"`
}

// requirement has the fields of every type of requirement.
type requirement struct {
	Type            string `json:"type"`
	UUID            string `json:"uuid"`
	Ref             string `json:"ref"`
	SnapshotID      *int64 `json:"snapshot-id"`
	LastFieldID     *int   `json:"last-assigned-field-id"`
	SchemaID        *int   `json:"current-schema-id"`
	LastPartitionID *int   `json:"last-assigned-partition-id"`
	SpecID          *int   `json:"default-spec-id"`
	SortOrderID     *int   `json:"default-sort-order-id"`
}

// update has the fields of every action that Tarn takes.
type update struct {
	Action        string            `json:"action"`
	UUID          string            `json:"uuid"`
	FormatVersion int               `json:"format-version"`
	Schema        *schema.Schema    `json:"schema"`
	SchemaID      *int              `json:"schema-id"`
	Spec          *view.Spec        `json:"spec"`
	SpecID        *int              `json:"spec-id"`
	SortOrder     *view.SortOrder   `json:"sort-order"`
	Snapshot      *view.Snapshot    `json:"snapshot"`
	Location      string            `json:"location"`
	Updates       map[string]string `json:"updates"`
	Removals      []string          `json:"removals"`

	RefName        string `json:"ref-name"`
	RefType        string `json:"type"`
	SnapshotID     int64  `json:"snapshot-id"`
	MaxRefAge      *int64 `json:"max-ref-age-ms"`
	MaxSnapshotAge *int64 `json:"max-snapshot-age-ms"`
	MinSnapshots   *int64 `json:"min-snapshots-to-keep"`
}

// ParseRequest reads the body of a commit.
func ParseRequest(body []byte) (*Request, error) {
	var request Request
	return &request, decode(body, &request)
}

func decode(body []byte, into any) error {
	if err := json.Unmarshal(body, into); err != nil {
		return fault.Invalidf("The request's body is not valid: %v.", err)
	}
	return nil
}

// Creates reports whether the request is the commit of a staged table.
func (r *Request) Creates() bool {
	for _, required := range r.Requirements {
		if required.Type == "assert-create" {
			return true
		}
	}
	return false
}

func failed(format string, args ...any) error {
	return fault.New(fault.Conflict, ReasonRequirement, "Requirement failed: %s.", fmt.Sprintf(format, args...))
}

// check holds the requirements against the table as it is.
func (r *Request) check(current *view.Metadata) error {
	for _, required := range r.Requirements {
		if err := required.check(current); err != nil {
			return err
		}
	}
	return nil
}

func (r requirement) check(current *view.Metadata) error {
	same := func(what string, expected *int, found int) error {
		if expected == nil {
			return fault.Invalidf("The requirement %s lacks its value.", r.Type)
		}
		if *expected != found {
			return failed("the %s has changed: expected %d, found %d", what, *expected, found)
		}
		return nil
	}
	switch r.Type {
	case "assert-create":
		return nil // The metastore decides that, when it takes the name.
	case "assert-table-uuid":
		if !strings.EqualFold(r.UUID, current.TableUUID) {
			return failed("the table's UUID does not match: expected %s, found %s", r.UUID, current.TableUUID)
		}
		return nil
	case "assert-ref-snapshot-id":
		found := current.CurrentSnapshotID
		if r.Ref != mainBranch {
			found = nil
		}
		if spell(found) != spell(r.SnapshotID) {
			return failed("the branch %s has changed: expected %s, found %s", r.Ref, spell(r.SnapshotID), spell(found))
		}
		return nil
	case "assert-last-assigned-field-id":
		return same("last assigned field id", r.LastFieldID, current.LastColumnID)
	case "assert-current-schema-id":
		return same("current schema", r.SchemaID, current.CurrentSchemaID)
	case "assert-last-assigned-partition-id":
		return same("last assigned partition id", r.LastPartitionID, current.LastPartitionID)
	case "assert-default-spec-id":
		return same("default partition spec", r.SpecID, current.DefaultSpecID)
	case "assert-default-sort-order-id":
		return same("default sort order", r.SortOrderID, current.DefaultSortOrderID)
	}
	return fault.Invalidf("The requirement %q is unknown.", r.Type)
}

func spell(snapshotID *int64) string {
	if snapshotID == nil {
		return "no snapshot"
	}
	return fmt.Sprintf("the snapshot %d", *snapshotID)
}
