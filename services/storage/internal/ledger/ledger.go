// Package ledger keeps what a file cannot say about an object: its ETag, its
// checksum, and what the client stored with it.
//
// A record belongs to one version of a file, told by its time and size. It is
// stored before that version appears and forgotten after it has gone, so at any
// moment the file has its own record. A file that another program wrote or
// changed has none. A Ledger is safe for concurrent use.
package ledger

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"

	"google.golang.org/protobuf/proto"

	"tarn/internal/statedb"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// Version names one version of an object. A folder's marker has no time and no
// size, and a bucket has the marker of the empty key.
type Version struct {
	Bucket, Key      string
	ModifiedNs, Size int64
}

// VersionOf gives the version that a file is.
func VersionOf(bucket, key string, file fs.FileInfo) Version {
	return Version{Bucket: bucket, Key: key, ModifiedNs: file.ModTime().UnixNano(), Size: file.Size()}
}

// Record is what is known of a version.
type Record struct {
	ETag string
	// Stored is what a client stored. It is nil if Tarn only worked out the ETag.
	Stored *storagev1.ObjectInfo
}

// Ledger holds the records.
type Ledger struct {
	db *statedb.DB
	queue
	// The statements that run for each object.
	find, store, remember, remove, removeBucket *sql.Stmt
}

// New uses a database that has the table object_versions.
func New(db *statedb.DB) (*Ledger, error) {
	l := &Ledger{db: db}
	var failures [5]error
	l.find, failures[0] = db.PrepareRead(`SELECT etag, stored FROM object_versions WHERE bucket = ? AND key = ? AND modified_ns = ? AND size = ?`)
	l.store, failures[1] = db.PrepareWrite(`INSERT OR REPLACE INTO object_versions VALUES (?, ?, ?, ?, ?, ?)`)
	l.remember, failures[2] = db.PrepareWrite(`INSERT OR IGNORE INTO object_versions VALUES (?, ?, ?, ?, ?, NULL)`)
	l.remove, failures[3] = db.PrepareWrite(`DELETE FROM object_versions WHERE bucket = ? AND key = ? AND modified_ns = ?`)
	l.removeBucket, failures[4] = db.PrepareWrite(`DELETE FROM object_versions WHERE bucket = ?`)
	return l, errors.Join(failures[:]...)
}

// Find gives a version's record, or nil.
func (l *Ledger) Find(v Version) (*Record, error) {
	var found Record
	var stored sql.Null[[]byte]
	err := l.find.QueryRow(v.Bucket, v.Key, v.ModifiedNs, v.Size).Scan(&found.ETag, &stored)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err == nil && stored.Valid {
		found.Stored = &storagev1.ObjectInfo{}
		err = proto.Unmarshal(stored.V, found.Stored)
	}
	return &found, err
}

// ETags adds the ETags of a bucket's keys from first to last.
func (l *Ledger) ETags(into map[Version]string, bucket, first, last string) error {
	const query = `SELECT key, modified_ns, size, etag FROM object_versions WHERE bucket = ? AND key BETWEEN ? AND ?`
	return l.eachRow(query, []any{bucket, first, last}, func(rows *sql.Rows) error {
		v, etag := Version{Bucket: bucket}, ""
		err := rows.Scan(&v.Key, &v.ModifiedNs, &v.Size, &etag)
		into[v] = etag
		return err
	})
}

// After gives the next versions that have records, in order.
func (l *Ledger) After(last Version, limit int) (versions []Version, err error) {
	const query = `SELECT bucket, key, modified_ns, size FROM object_versions
		WHERE (bucket, key, modified_ns) > (?, ?, ?) ORDER BY 1, 2, 3 LIMIT ?`
	err = l.eachRow(query, []any{last.Bucket, last.Key, last.ModifiedNs, limit}, func(rows *sql.Rows) error {
		var v Version
		err := rows.Scan(&v.Bucket, &v.Key, &v.ModifiedNs, &v.Size)
		versions = append(versions, v)
		return err
	})
	return versions, err
}

func (l *Ledger) eachRow(query string, arguments []any, scan func(*sql.Rows) error) error {
	return l.db.Read(context.Background(), func(tx *sql.Tx) error {
		rows, err := tx.Query(query, arguments...)
		if err != nil {
			return err
		}
		for err == nil && rows.Next() {
			err = scan(rows)
		}
		return errors.Join(err, rows.Err(), rows.Close())
	})
}

// Store durably records what a client stored as a version.
func (l *Ledger) Store(v Version, info *storagev1.ObjectInfo) error {
	stored, err := proto.Marshal(info)
	if err != nil {
		return err
	}
	return l.commit(change{l.store, []any{v.Bucket, v.Key, v.ModifiedNs, v.Size, info.GetEtag(), stored}})
}

// Remove durably deletes a version's record.
func (l *Ledger) Remove(v Version) error { return l.commit(l.removal(v)) }

// RemoveBucket durably deletes all of a bucket's records.
func (l *Ledger) RemoveBucket(bucket string) error {
	return l.commit(change{l.removeBucket, []any{bucket}})
}

// Forget deletes, some time later, the record of a version that is durably gone.
func (l *Ledger) Forget(v Version) { l.postpone(l.removal(v)) }

// Remember keeps, from some time later, an ETag that had to be worked out.
func (l *Ledger) Remember(v Version, etag string) {
	l.postpone(change{l.remember, []any{v.Bucket, v.Key, v.ModifiedNs, v.Size, etag}})
}

func (l *Ledger) removal(v Version) change {
	return change{l.remove, []any{v.Bucket, v.Key, v.ModifiedNs}}
}
