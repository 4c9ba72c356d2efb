package schema

import (
	"fmt"

	"github.com/apache/arrow-go/v18/parquet"
	pq "github.com/apache/arrow-go/v18/parquet/schema"
)

var plainTypes = map[parquet.Type]string{
	parquet.Types.Boolean: "boolean", parquet.Types.Int32: "int", parquet.Types.Int64: "long",
	parquet.Types.Float: "float", parquet.Types.Double: "double", parquet.Types.ByteArray: "binary",
}

// OfParquet gives the type that a column stores. It has no name if Iceberg's writers would not have written it so.
func OfParquet(leaf *pq.PrimitiveNode) (t Type) {
	switch logical := leaf.LogicalType().(type) {
	case pq.NoLogicalType, nil:
		t.Name = plainTypes[leaf.PhysicalType()]
	case pq.IntLogicalType:
		if logical.IsSigned() {
			t.Name = plainTypes[leaf.PhysicalType()]
		}
	case pq.StringLogicalType:
		t.Name = "string"
	case pq.DateLogicalType:
		t.Name = "date"
	case pq.DecimalLogicalType:
		t.Name = fmt.Sprintf("decimal(%d, %d)", logical.Precision(), logical.Scale())
	case pq.TimestampLogicalType:
		if logical.TimeUnit() == pq.TimeUnitMicros && logical.IsAdjustedToUTC() {
			t.Name = "timestamptz"
		} else if logical.TimeUnit() == pq.TimeUnitMicros {
			t.Name = "timestamp"
		}
	}
	return t
}
