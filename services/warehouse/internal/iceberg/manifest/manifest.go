// Package manifest encodes Iceberg's manifests and manifest lists, in format version 2. It does no I/O.
//
// It uses an Avro library directly, because apache/iceberg-go parses its schemas
// when the program starts, and links testify and geoarrow.
package manifest

import (
	"bytes"
	"crypto/sha256"
	"strconv"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"tarn/internal/delta"
)

// Content says whether a file, or those of a manifest, hold rows or position deletes.
type Content int32

// The kinds of content.
const (
	Data Content = iota
	Deletes
)

// Status says what the snapshot that wrote a manifest did to a file.
type Status int32

// The statuses.
const (
	Existing Status = iota
	Added
	Deleted
)

// File is a data file or a delete file.
type File struct {
	Content    Content
	URL        string
	Rows, Size int64
	// Partition has a value for each field of the partition spec.
	Partition []delta.Value
	Metrics   Metrics
	// AppliesTo is the URL of a delete file's data file.
	AppliesTo *string
}

// Entry is a line of a manifest.
type Entry struct {
	*File
	Status Status
	// SnapshotID added the file, or deleted it. Sequence is always that of the snapshot that added it.
	SnapshotID, Sequence int64
}

// Listed is a line of a manifest list.
type Listed struct {
	URL           string  `avro:"manifest_path"`
	Size          int64   `avro:"manifest_length"`
	SpecID        int32   `avro:"partition_spec_id"`
	Content       Content `avro:"content"`
	Sequence      int64   `avro:"sequence_number"`
	MinSequence   int64   `avro:"min_sequence_number"`
	SnapshotID    int64   `avro:"added_snapshot_id"`
	AddedFiles    int32   `avro:"added_files_count"`
	ExistingFiles int32   `avro:"existing_files_count"`
	DeletedFiles  int32   `avro:"deleted_files_count"`
	AddedRows     int64   `avro:"added_rows_count"`
	ExistingRows  int64   `avro:"existing_rows_count"`
	DeletedRows   int64   `avro:"deleted_rows_count"`
}

// Count adds an entry to the counts.
func (l *Listed) Count(e Entry) {
	switch e.Status {
	case Added:
		l.AddedFiles, l.AddedRows = l.AddedFiles+1, l.AddedRows+e.Rows
	case Existing:
		l.ExistingFiles, l.ExistingRows = l.ExistingFiles+1, l.ExistingRows+e.Rows
	case Deleted:
		l.DeletedFiles, l.DeletedRows = l.DeletedFiles+1, l.DeletedRows+e.Rows
		return
	}
	l.MinSequence = min(l.MinSequence, e.Sequence)
}

// Encoded is an Avro file. Those with the same Digest have the same length and meaning.
type Encoded struct {
	Bytes, Digest []byte
}

type entryRecord struct {
	Status       Status     `avro:"status"`
	SnapshotID   *int64     `avro:"snapshot_id"`
	Sequence     *int64     `avro:"sequence_number"`
	FileSequence *int64     `avro:"file_sequence_number"`
	File         fileRecord `avro:"data_file"`
}

type fileRecord struct {
	Content     Content         `avro:"content"`
	URL         string          `avro:"file_path"`
	Format      string          `avro:"file_format"`
	Partition   map[string]any  `avro:"partition"`
	Rows        int64           `avro:"record_count"`
	Size        int64           `avro:"file_size_in_bytes"`
	ValueCounts *[]Pair[int64]  `avro:"value_counts"`
	NullCounts  *[]Pair[int64]  `avro:"null_value_counts"`
	LowerBounds *[]Pair[[]byte] `avro:"lower_bounds"`
	UpperBounds *[]Pair[[]byte] `avro:"upper_bounds"`
	AppliesTo   *string         `avro:"referenced_data_file"`
}

// Encode gives a manifest whose files all have one kind of content.
func (l *Layout) Encode(content Content, entries []Entry) (Encoded, error) {
	records := make([]entryRecord, len(entries))
	for i, e := range entries {
		records[i] = entryRecord{Status: e.Status, SnapshotID: &e.SnapshotID, Sequence: &e.Sequence, FileSequence: &e.Sequence, File: fileRecord{
			Content: content, URL: e.URL, Format: "PARQUET", Partition: l.partitionRecord(e.Partition), Rows: e.Rows, Size: e.Size,
			ValueCounts: &e.Metrics.ValueCounts, NullCounts: &e.Metrics.NullCounts,
			LowerBounds: &e.Metrics.LowerBounds, UpperBounds: &e.Metrics.UpperBounds, AppliesTo: e.AppliesTo,
		}}
	}
	kind := "data"
	if content == Deletes {
		kind = "deletes"
	}
	return encode(l.entry, append([][2]string{{"content", kind}}, l.header...), records)
}

// EncodeList gives a snapshot's manifest list.
func EncodeList(snapshotID, sequence int64, manifests []Listed) (Encoded, error) {
	header := [][2]string{{"snapshot-id", strconv.FormatInt(snapshotID, 10)}, {"sequence-number", strconv.FormatInt(sequence, 10)}}
	return encode(listSchema(), header, manifests)
}

func encode[T any](schema *avro.Schema, header [][2]string, records []T) (Encoded, error) {
	digest, metadata := sha256.New(), map[string][]byte{"format-version": []byte("2")}
	digest.Write([]byte(schema.String()))
	for _, pair := range header {
		metadata[pair[0]] = []byte(pair[1])
		digest.Write(metadata[pair[0]])
	}
	var file bytes.Buffer
	marker := [16]byte(digest.Sum(nil))
	writer, err := ocf.NewWriter(&file, schema, ocf.WithCodec(newDeflate()), ocf.WithMetadata(metadata), ocf.WithSchema(schema.String()), ocf.WithSyncMarker(marker))
	if err != nil {
		return Encoded{}, err
	}
	var datum []byte
	for i := range records {
		if datum, err = schema.AppendEncode(datum[:0], &records[i]); err != nil {
			return Encoded{}, err
		}
		digest.Write(datum)
		if _, err := writer.Write(datum); err != nil {
			return Encoded{}, err
		}
	}
	err = writer.Close()
	return Encoded{Bytes: file.Bytes(), Digest: digest.Sum(nil)}, err
}
