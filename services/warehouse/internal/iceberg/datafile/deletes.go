package datafile

import (
	"bytes"
	"errors"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	parquetfile "github.com/apache/arrow-go/v18/parquet/file"
	pq "github.com/apache/arrow-go/v18/parquet/schema"
)

// The ids that Iceberg reserves for the columns of a position delete file.
const (
	DeletePathID     = 2147483546
	deletePositionID = 2147483545
)

// PositionDeletes gives the Parquet file that deletes some rows of the data file at a URL.
func PositionDeletes(url string, rows *roaring.Bitmap) ([]byte, error) {
	required := parquet.Repetitions.Required
	root := pq.MustGroup(pq.NewGroupNode("table", required, pq.FieldList{
		pq.MustPrimitive(pq.NewPrimitiveNodeLogical("file_path", required, pq.StringLogicalType{}, parquet.Types.ByteArray, 0, DeletePathID)),
		pq.NewInt64Node("pos", required, deletePositionID),
	}, -1))
	settings := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy), parquet.WithDictionaryFor("pos", false))
	var file bytes.Buffer
	writer := parquetfile.NewParquetWriter(&file, root, parquetfile.WithWriterProps(settings))
	group, err := writer.AppendBufferedRowGroupChecked()
	if err != nil {
		return nil, err
	}
	err = errors.Join(writeDeletes(group, parquet.ByteArray(url), rows), group.Close(), writer.Close())
	return file.Bytes(), err
}

func writeDeletes(group parquetfile.BufferedRowGroupWriter, url parquet.ByteArray, rows *roaring.Bitmap) error {
	const batch = 4096
	pathColumn, err := group.Column(0)
	if err != nil {
		return err
	}
	positionColumn, err := group.Column(1)
	if err != nil {
		return err
	}
	var paths []parquet.ByteArray
	var positions []int64
	for remaining := rows.Iterator(); remaining.HasNext(); paths, positions = paths[:0], positions[:0] {
		for remaining.HasNext() && len(paths) < batch {
			paths, positions = append(paths, url), append(positions, int64(remaining.Next()))
		}
		_, pathErr := pathColumn.(*parquetfile.ByteArrayColumnChunkWriter).WriteBatch(paths, nil, nil)
		_, positionErr := positionColumn.(*parquetfile.Int64ColumnChunkWriter).WriteBatch(positions, nil, nil)
		if err := errors.Join(pathErr, positionErr); err != nil {
			return err
		}
	}
	return nil
}
