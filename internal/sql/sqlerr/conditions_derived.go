package sqlerr

// Conditions of materialized views and streaming tables.
var (
	MaterializedViewOperation = define("MATERIALIZED_VIEW_OPERATION_NOT_ALLOWED", "56038")
	StreamingTableOperation   = define("STREAMING_TABLE_OPERATION_NOT_ALLOWED", "42601")
	StreamingQueryInvalid     = define("STREAMING_TABLE_QUERY_INVALID", "42000")
	StreamingUnsupported      = define("STREAMING_OUTPUT_MODE.UNSUPPORTED_OPERATION", "42KDE")
	StreamingWindow           = define("NON_TIME_WINDOW_NOT_SUPPORTED_IN_STREAMING", "42KDE")
	StreamFromView            = define("STREAMING_FROM_MATERIALIZED_VIEW", "0A000")
	StreamSourceChanged       = define("DELTA_SOURCE_TABLE_IGNORE_CHANGES", "0A000")
	StreamSourceDeleted       = define("DELTA_SOURCE_IGNORE_DELETE", "0A000")
	StreamSchemaChanged       = define("DELTA_SCHEMA_CHANGED_WITH_VERSION", "KD007")
	StreamSourceReplaced      = define("DIFFERENT_DELTA_TABLE_READ_BY_STREAMING_SOURCE", "55019")
	StreamNewField            = define("UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_FILE", "KD003")
	ExpectationViolated       = define("EXPECTATION_VIOLATION.VERBOSITY_NONE", "22000")
	ScheduleExists            = define("SCHEDULE_ALREADY_EXISTS", "42710")
	ScheduleNotFound          = define("SCHEDULE_NOT_FOUND", "42704")
)
