// Package spool keeps results until they are fetched.
//
// A result is a series of chunks, each a whole Arrow IPC stream. A chunk stays in memory while the store's
// budget lasts, and else lies in its result's file. Once half the budget is spent, the oldest results move to
// their files in the background, so that a new one seldom waits for the disk.
// Nothing is synced, since no result outlives the process.
package spool

import (
	"container/list"
	"sync"
)

const (
	// DefaultMemory is a budget for a store.
	DefaultMemory = 64 << 20
	// worthMoving is the least memory that a result must hold to be moved to a file.
	worthMoving = 32 << 10
)

// Store is where the results of one replica lie. It is safe for concurrent use.
type Store struct {
	dir    string
	budget int64

	mu       sync.Mutex
	inMemory int64
	// movable has finished results that hold memory, the oldest first.
	movable list.List
	moving  bool
}

// NewStore keeps results in some bytes of memory, and in a folder that exists.
func NewStore(dir string, memory int64) *Store { return &Store{dir: dir, budget: memory} }

// reserve takes memory for a result that already holds some. No result gets so much that none is left for small ones.
func (s *Store) reserve(size, held int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	granted := s.inMemory+size <= s.budget && held+size <= s.budget/4*3
	if granted {
		s.inMemory += size
	}
	if !s.moving && s.isCrowded() {
		s.moving = true
		go s.makeRoom()
	}
	return granted
}

func (s *Store) release(size int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inMemory -= size
}

// isCrowded needs s.mu.
func (s *Store) isCrowded() bool { return s.inMemory > s.budget/2 && s.movable.Len() > 0 }

func (s *Store) makeRoom() {
	for result := s.nextToMove(); result != nil; result = s.nextToMove() {
		// A result that the disk refuses stays in memory. Once that is spent, writers meet the same error and report it.
		_ = result.moveToFile()
	}
}

func (s *Store) nextToMove() *Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.moving = s.isCrowded(); !s.moving {
		return nil
	}
	return s.movable.Remove(s.movable.Front()).(*Result)
}

func (s *Store) markMovable(result *Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	result.queued = s.movable.PushBack(result)
}

func (s *Store) forget(result *Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if result.queued != nil {
		s.movable.Remove(result.queued)
	}
}
