package delta

import (
	"tarn/internal/fault"
	"tarn/internal/lake"
)

// The reasons of the faults that this package raises, besides NOT_IMPLEMENTED,
// PERMISSION_DENIED and INVALID_PARAMETER_VALUE. Those of the first group have
// the kind fault.Conflict: the same change may succeed on a fresh snapshot.
const (
	ReasonConcurrentAppend       = "DELTA_CONCURRENT_APPEND"
	ReasonConcurrentDeleteRead   = "DELTA_CONCURRENT_DELETE_READ"
	ReasonConcurrentDeleteDelete = "DELTA_CONCURRENT_DELETE_DELETE"
	ReasonMetadataChanged        = "DELTA_METADATA_CHANGED"
	ReasonProtocolChanged        = "DELTA_PROTOCOL_CHANGED"
	ReasonOvertaken              = "DELTA_CONCURRENT_WRITE"

	ReasonMissingTable     = "DELTA_MISSING_DELTA_TABLE"
	ReasonMissingFile      = "DELTA_FILE_NOT_FOUND_DETAILED"
	ReasonLogGap           = "DELTA_VERSIONS_NOT_CONTIGUOUS"
	ReasonLogDamaged       = "DELTA_STATE_RECOVER_ERROR"
	ReasonVectorDamaged    = "DELTA_DELETION_VECTOR_CHECKSUM_MISMATCH"
	ReasonMissingRowCount  = "DELTA_ROW_ID_ASSIGNMENT_WITHOUT_STATS"
	ReasonVersionNotFound  = "DELTA_VERSION_NOT_FOUND"
	ReasonTimestampEarly   = "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION"
	ReasonTimestampLate    = "DELTA_TIMESTAMP_GREATER_THAN_COMMIT"
	ReasonBeyondRetention  = "DELTA_UNSUPPORTED_TIME_TRAVEL_BEYOND_DELETED_FILE_RETENTION_DURATION"
	ReasonLogExists        = "DELTA_LOG_ALREADY_EXISTS"
	ReasonLocationNotEmpty = "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION"
	ReasonAppendOnly       = "DELTA_CANNOT_MODIFY_APPEND_ONLY"
	ReasonNotNull          = "DELTA_NOT_NULL_CONSTRAINT_VIOLATED"

	ReasonUnknownProperty     = "DELTA_UNKNOWN_CONFIGURATION"
	ReasonFixedProperty       = "DELTA_CANNOT_MODIFY_TABLE_PROPERTY"
	ReasonUnknownFeature      = "DELTA_UNSUPPORTED_FEATURES_IN_CONFIG"
	ReasonNoColumns           = "DELTA_EMPTY_DATA"
	ReasonDuplicateColumns    = "DELTA_DUPLICATE_COLUMNS_FOUND"
	ReasonInvalidColumnName   = "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES"
	ReasonColumnNotFound      = "DELTA_COLUMN_NOT_FOUND_IN_SCHEMA"
	ReasonPartitionType       = "INVALID_PARTITION_COLUMN_DATA_TYPE"
	ReasonAllColumnsPartition = "ALL_PARTITION_COLUMNS_NOT_ALLOWED"
	ReasonOnlyPartitionsLeft  = "DELTA_CANNOT_USE_ALL_COLUMNS_FOR_PARTITION"
	ReasonDefaultsNotEnabled  = "WRONG_COLUMN_DEFAULTS_FOR_DELTA_FEATURE_NOT_ENABLED"
	ReasonMappingModeChange   = "DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE"
	ReasonReservedColumn      = "RESERVED_CDC_COLUMNS_ON_WRITE"

	ReasonDropUnknownFeature   = "DELTA_FEATURE_DROP_UNSUPPORTED_CLIENT_FEATURE"
	ReasonDropPermanentFeature = "DELTA_FEATURE_DROP_NONREMOVABLE_FEATURE"
	ReasonDropAbsentFeature    = "DELTA_FEATURE_DROP_FEATURE_NOT_PRESENT"
	ReasonDropUsedConstraints  = "DELTA_CANNOT_DROP_CHECK_CONSTRAINT_FEATURE"

	ReasonClusterPartitioned   = "DELTA_ALTER_TABLE_CLUSTER_BY_ON_PARTITIONED_TABLE_NOT_ALLOWED"
	ReasonPartitionClustered   = "DELTA_CLUSTERING_REPLACE_TABLE_WITH_PARTITIONED_TABLE"
	ReasonDropClusteringColumn = "DELTA_UNSUPPORTED_DROP_CLUSTERING_COLUMN"
	ReasonClusteringCount      = "DELTA_CLUSTER_BY_INVALID_NUM_COLUMNS"
	ReasonClusteringType       = "DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED"
	ReasonClusteringStats      = "DELTA_CLUSTERING_COLUMN_MISSING_STATS"
)

func damaged(file lake.Path, cause error) error {
	return fault.New(fault.Corrupt, ReasonLogDamaged, "The Delta log cannot be read: %s is damaged: %v.", file, cause)
}

func missingTable(table lake.Path) error {
	return fault.New(fault.NotFound, ReasonMissingTable, "%s is not a Delta table.", table)
}
