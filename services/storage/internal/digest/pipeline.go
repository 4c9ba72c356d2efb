package digest

import (
	"hash"
	"io"
	"sync"

	"golang.org/x/sync/errgroup"

	"tarn/internal/lake"
)

const (
	blockSize = 256 << 10
	// blocksAhead is how far the writing may run ahead of the hashing.
	blocksAhead = 16
	// syncEvery is how many bytes start a sync in the background.
	syncEvery = 16 << 20
)

type block struct {
	bytes  [blockSize]byte
	length int
}

var blocks = sync.Pool{New: func() any { return new(block) }}

// fill reads until the block is full. Unlike io.ReadFull, it tells a source's end from its being cut short.
func (b *block) fill(source io.Reader) (err error) {
	for b.length = 0; b.length < blockSize && err == nil; {
		var count int
		count, err = source.Read(b.bytes[b.length:])
		b.length += count
	}
	return err
}

func (b *block) hashAndRelease(sum hash.Hash) {
	sum.Write(b.bytes[:b.length])
	blocks.Put(b)
}

// copyBeside copies source to target, while another goroutine feeds slow: MD5 takes longer than all else together.
func copyBeside(target io.Writer, slow hash.Hash, source io.Reader) error {
	first, err := copyBlock(target, source)
	if err != nil {
		first.hashAndRelease(slow)
		return unlessEOF(err)
	}
	written := make(chan *block, blocksAhead)
	var hashing sync.WaitGroup
	hashing.Go(func() {
		for each := range written {
			each.hashAndRelease(slow)
		}
	})
	defer hashing.Wait()
	defer close(written)
	written <- first
	for err == nil {
		var next *block
		next, err = copyBlock(target, source)
		written <- next
	}
	return unlessEOF(err)
}

// copyBlock gives io.EOF with the last block.
func copyBlock(target io.Writer, source io.Reader) (*block, error) {
	next := blocks.Get().(*block)
	err := next.fill(source)
	if unlessEOF(err) == nil && next.length > 0 {
		if _, err := target.Write(next.bytes[:next.length]); err != nil {
			return next, err
		}
	}
	return next, err
}

func unlessEOF(err error) error {
	if err == io.EOF { //nolint:errorlint // An error that only wraps EOF is a body that was cut short.
		return nil
	}
	return err
}

// writeBehind keeps the disk busy while a long body arrives, so that the last sync has little left to do.
type writeBehind struct {
	file     lake.Writer
	unsynced int
	syncs    *errgroup.Group
}

// Write implements io.Writer.
func (w *writeBehind) Write(data []byte) (int, error) {
	count, err := w.file.Write(data)
	if w.unsynced += count; w.unsynced < syncEvery {
		return count, err
	}
	if w.syncs == nil {
		w.syncs = new(errgroup.Group)
		w.syncs.SetLimit(1)
	}
	if w.syncs.TryGo(w.file.Sync) {
		w.unsynced = 0
	}
	return count, err
}

// wait gives the error of any sync, which the system reports only once.
func (w *writeBehind) wait() error {
	if w.syncs == nil {
		return nil
	}
	return w.syncs.Wait()
}
