package laketest

import (
	"time"

	"tarn/internal/lake"
)

// OpenAt implements lake.Patcher.
func (d *Disk) OpenAt(name lake.Path, offset int64) (file lake.Writer, err error) {
	err = d.with("OpenAt", name, func(n *node) error {
		file = &patcher{writer{d, name, n}, int(offset)}
		return nil
	})
	return file, err
}

type patcher struct {
	writer
	offset int
}

func (p *patcher) Write(data []byte) (written int, err error) {
	err = p.disk.do("Write", p.name, func() error {
		// The old bytes are shared with readers, and with what was synced.
		changed := make([]byte, max(len(p.node.data), p.offset+len(data)))
		copy(changed, p.node.data)
		written = copy(changed[p.offset:], data)
		p.node.data, p.node.modified = changed, time.Now()
		p.offset += written
		return nil
	})
	return written, err
}
