package delta

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"tarn/internal/lake"
)

// This file keeps the record of the files that COPY INTO has loaded: a txn action
// for each, in the commit that holds its rows. Tables on disk depend on this form,
// so it can never change. docs/copy-into.md describes it.

const (
	// OpCopyInto is the name of the operation in a table's history.
	OpCopyInto = "COPY INTO"
	// ReasonLoadedTwice is the conflict of two commits that load the same file.
	ReasonLoadedTwice = "COPY_INTO_DUPLICATED_FILES_COPY_NOT_ALLOWED"

	loadedPrefix = "tarn.copyInto:"
	// neverExpires is the end of the year 9999. As a lastUpdated, it keeps other
	// engines from dropping the action under delta.setTransactionRetentionDuration.
	neverExpires int64 = 253402300799000
)

func loadedID(source lake.Path) string { return loadedPrefix + escapedPath(source) }

func escapedPath(source lake.Path) string {
	names := strings.Split(string(source), "/")
	for i, name := range names {
		names[i] = strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
	}
	return strings.Join(names, "/")
}

// HasLoaded reports whether a commit up to this version has loaded a file.
func (s *Snapshot) HasLoaded(source lake.Path) bool { return s.transactions[loadedID(source)] != nil }

// MarkLoaded records that the commit holds the rows of a file. A concurrent
// commit that loads the same file is a conflict.
func (tx *Transaction) MarkLoaded(source lake.Path) {
	tx.setTransaction(&appTransaction{AppID: loadedID(source), Version: time.Now().UnixMilli(), LastUpdated: new(neverExpires)})
}

func (tx *Transaction) setTransaction(txn *appTransaction) {
	if tx.transactions == nil {
		tx.transactions = map[string]*appTransaction{}
	}
	tx.transactions[txn.AppID] = txn
}

// inheritTransactions gives a deep clone what COPY INTO and streams have recorded in its source.
func (tx *Transaction) inheritTransactions(source *Snapshot) {
	for _, txn := range source.transactions {
		if txn.AppID != jointApp {
			tx.setTransaction(txn)
		}
	}
}

func (tx *Transaction) transactionActions() []action {
	var actions []action
	for _, id := range slices.Sorted(maps.Keys(tx.transactions)) {
		actions = append(actions, action{Txn: tx.transactions[id]})
	}
	return actions
}

func (tx *Transaction) setsTransactionOf(a action) bool {
	return a.Txn != nil && a.Txn.AppID != jointApp && tx.transactions[a.Txn.AppID] != nil
}
