package view

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"tarn/internal/delta"
	"tarn/services/warehouse/internal/iceberg/manifest"
)

const (
	// mostSmall is how many manifests with fewer than smallEntries a snapshot takes over before it merges them.
	mostSmall    = 16
	smallEntries = 1000
)

// group is what the files of one manifest have in common.
type group struct {
	shape   *shape
	content manifest.Content
}

// written is a manifest in the cache.
type written struct {
	group
	listed manifest.Listed
	// live leaves out the entries of deleted files.
	live []manifest.Entry
}

// draft is a manifest that a snapshot has to write.
type draft struct {
	group
	entries []manifest.Entry
}

// change is how a snapshot differs from the one before.
type change struct {
	id, sequence int64
	shape        *shape
	kept         []*written
	drafts       []*draft
}

// snapshot adds the snapshot that has the given files, unless the last one has them and no client awaits a new one.
// A version that ends a gap always has one, so that a vacuum does not change which snapshot is current.
func (c *chain) snapshot(version delta.Transition, files []*manifest.File) error {
	id, chosen := c.snapshotID(version)
	next := &change{id: id, sequence: version.Version + 1, shape: c.shapes.of[version.Table]}
	if next.compare(c.manifests, files); len(next.drafts) == 0 && !chosen && !c.inGap {
		return nil
	}
	next.mergeSmall()
	var manifests []*written
	for _, d := range next.drafts {
		made, err := c.write(next, d)
		if err != nil {
			return err
		}
		manifests = append(manifests, made)
	}
	manifests = append(manifests, next.kept...)
	list, err := c.writeList(next, manifests)
	if err != nil {
		return err
	}
	snapshot := Snapshot{
		ID: id, SequenceNumber: next.sequence, Millis: c.millis, ManifestList: list,
		Summary: summarize(version, next.drafts, files), SchemaID: next.shape.schemaID,
	}
	if len(c.snapshots) > 0 {
		snapshot.ParentID = new(c.snapshots[len(c.snapshots)-1].ID)
	}
	c.manifests, c.snapshots = manifests, append(c.snapshots, snapshot)
	return nil
}

// snapshotID also reports whether an Iceberg client chose the id.
func (c *chain) snapshotID(version delta.Transition) (id int64, chosen bool) {
	if id, err := strconv.ParseInt(version.Parameters[SnapshotIDParameter], 10, 64); err == nil {
		return id, true
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %d", c.tableID, version.Version))
	return int64(binary.BigEndian.Uint64(digest[:]) >> 1), false
}

// compare keeps the manifests whose files all stay, and drafts the others.
func (n *change) compare(previous []*written, files []*manifest.File) {
	wanted := make(map[string]bool, len(files))
	for _, file := range files {
		wanted[file.URL] = true
	}
	for _, old := range previous {
		sameSpec := old.shape.specID == n.shape.specID
		goes := func(e manifest.Entry) bool { return !sameSpec || !wanted[e.URL] }
		if slices.ContainsFunc(old.live, goes) {
			n.rewrite(old, goes)
		} else if len(old.live) > 0 {
			n.kept = append(n.kept, old)
		}
		if sameSpec {
			for _, e := range old.live {
				delete(wanted, e.URL)
			}
		}
	}
	for _, file := range files {
		if wanted[file.URL] {
			n.add(group{n.shape, file.Content}, manifest.Entry{File: file, Status: manifest.Added, SnapshotID: n.id, Sequence: n.sequence})
		}
	}
}

// rewrite moves the entries of a manifest to a draft.
func (n *change) rewrite(old *written, goes func(manifest.Entry) bool) {
	to := old.group
	if to.shape.specID == n.shape.specID {
		to.shape = n.shape
	}
	for _, e := range old.live {
		if e.Status = manifest.Existing; goes(e) {
			e.Status, e.SnapshotID = manifest.Deleted, n.id
		}
		n.add(to, e)
	}
}

func (n *change) add(to group, e manifest.Entry) {
	for _, d := range slices.Backward(n.drafts) {
		if d.group == to && len(d.entries) < 2*smallEntries {
			d.entries = append(d.entries, e)
			return
		}
	}
	n.drafts = append(n.drafts, &draft{to, []manifest.Entry{e}})
}

// mergeSmall keeps a table that is filled row by row from costing its readers a request for each commit.
func (n *change) mergeSmall() {
	isSmall := func(w *written) bool { return len(w.live) < smallEntries }
	small := slices.DeleteFunc(slices.Clone(n.kept), func(w *written) bool { return !isSmall(w) })
	if len(small) < mostSmall {
		return
	}
	n.kept = slices.DeleteFunc(n.kept, isSmall)
	for _, old := range small {
		n.rewrite(old, func(manifest.Entry) bool { return false })
	}
}

func (c *chain) write(n *change, d *draft) (*written, error) {
	encoded, err := d.shape.layout.Encode(d.content, d.entries)
	if err != nil {
		return nil, err
	}
	made := &written{group: d.group, listed: manifest.Listed{
		Size: int64(len(encoded.Bytes)), SpecID: int32(d.shape.specID), Content: d.content, SnapshotID: n.id, Sequence: n.sequence, MinSequence: n.sequence,
	}}
	for _, e := range d.entries {
		if made.listed.Count(e); e.Status != manifest.Deleted {
			made.live = append(made.live, e)
		}
	}
	made.listed.URL, err = c.cache.put(nameFor("manifest-", encoded.Digest, ".avro"), encoded.Bytes)
	return made, err
}

func (c *chain) writeList(n *change, manifests []*written) (string, error) {
	lines := make([]manifest.Listed, len(manifests))
	for i, m := range manifests {
		lines[i] = m.listed
	}
	encoded, err := manifest.EncodeList(n.id, n.sequence, lines)
	if err != nil {
		return "", err
	}
	return c.cache.put(nameFor("snap-", encoded.Digest, ".avro"), encoded.Bytes)
}
