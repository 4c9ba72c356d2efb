package ledger

import (
	"context"
	"database/sql"
	"sync"
)

// maxPostponed bounds the changes that wait. Dropping one costs time or space, and no answer.
const maxPostponed = 100_000

type change struct {
	statement *sql.Stmt
	arguments []any
}

// batch is the changes of one transaction, and so of one sync.
type batch struct {
	changes []change
	once    sync.Once
	err     error
}

// queue gathers the changes that arrive while a transaction is being committed.
type queue struct {
	committing sync.Mutex

	mu   sync.Mutex
	next *batch
}

func (q *queue) add(changes ...change) *batch {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.next == nil {
		q.next = &batch{}
	}
	q.next.changes = append(q.next.changes, changes...)
	return q.next
}

func (q *queue) waiting() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.next == nil {
		return 0
	}
	return len(q.next.changes)
}

func (q *queue) postpone(c change) {
	if q.waiting() < maxPostponed {
		q.add(c)
	}
}

// startAfresh makes later changes join a new batch.
func (q *queue) startAfresh() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.next = nil
}

// HasPostponed reports whether Flush has anything to do.
func (l *Ledger) HasPostponed() bool { return l.waiting() > 0 }

// Flush commits what Forget and Remember put off. So does any durable change.
func (l *Ledger) Flush() error { return l.commit() }

// DropPostponed is for when the database is about to be replaced, and no change is under way.
func (l *Ledger) DropPostponed() { l.startAfresh() }

func (l *Ledger) commit(changes ...change) error {
	mine := l.add(changes...)
	mine.once.Do(func() {
		l.committing.Lock()
		defer l.committing.Unlock()
		l.startAfresh()
		mine.err = l.db.Write(context.Background(), mine.apply)
	})
	return mine.err
}

func (b *batch) apply(tx *sql.Tx) error {
	bound := map[*sql.Stmt]*sql.Stmt{}
	for _, each := range b.changes {
		if bound[each.statement] == nil {
			bound[each.statement] = tx.Stmt(each.statement)
		}
		if _, err := bound[each.statement].Exec(each.arguments...); err != nil {
			return err
		}
	}
	return nil
}
