package delta

import (
	"cmp"
	"fmt"
	"slices"

	"tarn/internal/fault"
	"tarn/internal/lake"
)

// checkConflict tells whether the transaction may still commit after another
// writer's commit that it did not see. The rules are Delta's, in Delta's order.
func (tx *Transaction) checkConflict(version int64, winner []action) error {
	info := infoOf(winner)
	conflict := func(reason, what string) error {
		return fault.New(fault.Conflict, reason, "%s by a concurrent update (%s, version %d). Please try the operation again.",
			what, cmp.Or(info.Operation, "an unnamed operation"), version)
	}
	if tx.received {
		return conflict(ReasonOvertaken, "The table was changed")
	}
	if slices.ContainsFunc(winner, func(a action) bool { return a.Protocol != nil }) {
		return conflict(ReasonProtocolChanged, "The protocol of the Delta table was changed")
	}
	if slices.ContainsFunc(winner, func(a action) bool { return a.Metadata != nil }) {
		return conflict(ReasonMetadataChanged, "The metadata of the Delta table was changed")
	}
	if slices.ContainsFunc(winner, tx.setsTransactionOf) {
		return conflict(ReasonLoadedTwice, "Files that this transaction loads were loaded")
	}
	// WriteSerializable lets a blind append count as having come afterwards.
	ignoreAdds := valueOf(info.IsBlindAppend) && !tx.table.isSerializable() && !tx.defines()
	for _, a := range winner {
		if a.Add != nil && a.Add.DataChange && !ignoreAdds && tx.wouldHaveRead(a.Add) {
			return conflict(ReasonConcurrentAppend, "Files that this transaction would have read were added")
		}
	}
	for _, a := range winner {
		if a.Remove == nil {
			continue
		}
		switch key := tx.base.log.newEntry(a.Remove, true).key; {
		case tx.readFiles[key]:
			return conflict(ReasonConcurrentDeleteRead, fmt.Sprintf("The file %s, which this transaction read, was removed", a.Remove.Path))
		case tx.removed[key]:
			return conflict(ReasonConcurrentDeleteDelete, fmt.Sprintf("The file %s, which this transaction removes, was removed", a.Remove.Path))
		}
	}
	return nil
}

func (tx *Transaction) wouldHaveRead(add *fileAction) bool {
	e := tx.base.log.newEntry(add, false)
	return slices.ContainsFunc(tx.reads, func(mayMatch fileTest) bool { return mayMatch(e) })
}

func tableReplaced(path lake.Path) error {
	return fault.New(fault.Conflict, ReasonMetadataChanged,
		"The Delta table at %s was dropped or replaced while this transaction ran. Please try the operation again.", path)
}
