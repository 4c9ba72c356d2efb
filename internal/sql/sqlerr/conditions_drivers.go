package sqlerr

// Conditions of the statements that drivers send.
var (
	InvalidStagingPath = define("INVALID_STAGING_PATH_IN_STAGING_ACCESS_QUERY", "42604")
	StagedFileExists   = define("FILE_IN_STAGING_PATH_ALREADY_EXISTS", "42K04")
	StagingNeedsDriver = UnsupportedFeature.Sub("STAGING_WITHOUT_DRIVER")
	QueryTagKeyInvalid = define("QUERY_TAG_KEY_INVALID", "42000")
)
