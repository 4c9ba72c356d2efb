package commit

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"tarn/internal/delta"
	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/services/warehouse/internal/iceberg/view"
)

// statusDeleted marks an entry of a manifest whose file is no longer in the table.
const statusDeleted = 2

type manifestRecord struct {
	Path   string `avro:"manifest_path"`
	SpecID int32  `avro:"partition_spec_id"`
}

type entryRecord struct {
	Status int32      `avro:"status"`
	File   fileRecord `avro:"data_file"`
}

type fileRecord struct {
	// Content is 0 for rows, and otherwise says what kind of delete file this is.
	Content   int32          `avro:"content"`
	URL       string         `avro:"file_path"`
	Format    string         `avro:"file_format"`
	Partition map[string]any `avro:"partition"`
	Rows      int64          `avro:"record_count"`
	Size      int64          `avro:"file_size_in_bytes"`
	NaNs      []countRecord  `avro:"nan_value_counts"`
}

type countRecord struct {
	FieldID int32 `avro:"key"`
	Count   int64 `avro:"value"`
}

// listedFile is a data file of a snapshot.
type listedFile struct {
	fileRecord
	specID int
	// partitionNames has the keys of Partition in the order of the spec.
	partitionNames []string
}

// resolve takes only s3: URLs, as those are what the catalog gives out.
func (w Writer) resolve(ctx context.Context, url string) (lake.Path, error) {
	scheme, _, _ := strings.Cut(url, "://")
	if !slices.Contains([]string{"s3", "s3a", "s3n"}, scheme) {
		return "", fault.NotImplemented("Iceberg files whose location is not an s3: URL, such as %s", url)
	}
	return w.Lake.Resolve(ctx, url, nil)
}

// filesOf lists the data files of a snapshot.
func (w Writer) filesOf(ctx context.Context, snapshot view.Snapshot) ([]listedFile, error) {
	manifests, _, err := readAvro[manifestRecord](ctx, w, snapshot.ManifestList)
	if err != nil {
		return nil, err
	}
	var files []listedFile
	for _, manifest := range manifests {
		entries, header, err := readAvro[entryRecord](ctx, w, manifest.Path)
		if err != nil {
			return nil, err
		}
		names := fieldNames(header, "data_file", "partition")
		for _, entry := range entries {
			switch {
			case entry.Status == statusDeleted:
			case entry.File.Content != 0:
				return nil, fault.NotImplemented("Iceberg's delete files (set the table's write.delete.mode, write.update.mode and write.merge.mode to copy-on-write)")
			default:
				files = append(files, listedFile{entry.File, int(manifest.SpecID), names})
			}
		}
	}
	return files, nil
}

// readAvro gives the records of a file, and its Avro schema.
func readAvro[T any](ctx context.Context, w Writer, url string) (records []T, header []byte, err error) {
	path, err := w.resolve(ctx, url)
	if err != nil {
		return nil, nil, err
	}
	file, err := w.Lake.Open(path)
	if lake.IsMissing(err) {
		return nil, nil, fault.Invalidf("The manifest %s does not exist.", url)
	} else if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	reader, err := ocf.NewReader(file, ocf.WithDecodeOpts(avro.SkipUnknown()))
	if err == nil {
		defer func() { _ = reader.Close() }()
	}
	for err == nil {
		var record T
		if err = reader.Decode(&record); errors.Is(err, io.EOF) {
			return records, reader.Metadata()["avro.schema"], ctx.Err()
		}
		records = append(records, record)
	}
	return nil, nil, fault.Invalidf("The manifest %s cannot be read: %v.", url, err)
}

// fieldNames gives the fields, in order, of the record at a path in an Avro schema.
func fieldNames(record json.RawMessage, path ...string) (names []string) {
	var parsed struct {
		Fields []struct {
			Name string          `json:"name"`
			Type json.RawMessage `json:"type"`
		} `json:"fields"`
	}
	_ = json.Unmarshal(record, &parsed) // What is no record has no fields.
	for _, field := range parsed.Fields {
		if len(path) == 0 {
			names = append(names, field.Name)
		} else if field.Name == path[0] {
			return fieldNames(field.Type, path[1:]...)
		}
	}
	return names
}

func sourcesOf(spec view.Spec) (ids []int) {
	for _, field := range spec.Fields {
		ids = append(ids, field.SourceID)
	}
	return ids
}

// partitionOf gives a new file's value for each of the table's partition columns.
func (t *target) partitionOf(file listedFile, table *delta.Table) ([]delta.Value, error) {
	spec, err := t.findSpec(file.specID)
	if err != nil || !slices.Equal(sourcesOf(spec), sourcesOf(t.spec)) || len(file.partitionNames) != len(table.PartitionColumns) {
		return nil, fault.Invalidf("The data file %s is not partitioned as the table is.", file.URL)
	}
	values := make([]delta.Value, len(table.PartitionColumns))
	for i, index := range table.PartitionColumns {
		column, given := table.Schema[index], file.Partition[file.partitionNames[i]]
		if given == nil {
			continue
		}
		if values[i] = deltaValue(column.Type, given); values[i] == nil {
			return nil, fault.Invalidf("The data file %s has a value of the wrong type for the partition column %s.", file.URL, column.Name)
		}
		if text, err := delta.FormatValue(column.Type, values[i]); err == nil && text == "" {
			return nil, fault.NotImplemented("an empty value in the partition column %s, which Delta cannot tell from NULL", column.Name)
		}
	}
	return values, nil
}

// deltaValue converts a value of an Avro or Parquet file. It gives nil if that is not of the type.
func deltaValue(t delta.Type, value any) delta.Value {
	const secondsPerDay = 24 * 60 * 60
	family, _, _ := strings.Cut(t.Name, "(")
	when := func(value delta.Value, families ...string) delta.Value {
		if slices.Contains(families, family) {
			return value
		}
		return nil
	}
	switch v := value.(type) {
	case bool:
		return when(v, "boolean")
	case int32:
		return deltaValue(t, int64(v))
	case int64:
		if family == "date" {
			return delta.Date(v)
		} else if strings.HasPrefix(family, "timestamp") {
			return delta.Timestamp(v)
		}
		return when(v, "integer", "long")
	case float32:
		return deltaValue(t, float64(v))
	case float64:
		return when(v, "float", "double")
	case string:
		return when(v, "string")
	case []byte:
		return when(v, "binary")
	case *big.Rat:
		return when(v, "decimal")
	case time.Time:
		if family == "date" {
			return delta.Date(v.Unix() / secondsPerDay)
		}
		return when(delta.Timestamp(v.UnixMicro()), "timestamp", "timestamp_ntz")
	}
	return nil
}
