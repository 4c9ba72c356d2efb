package thrift

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tarn/internal/fault"
	"tarn/internal/sql/syntax"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
)

// engineSettings gives Databricks SQL's name for each part of a cluster's Spark configuration that the engine obeys.
var engineSettings = map[string]string{
	syntax.TimeZoneKey:                                      "timezone",
	"spark.sql.ansi.enabled":                                "ansi_mode",
	"spark.sql.legacy.timeParserPolicy":                     "legacy_time_parser_policy",
	"spark.sql.sources.partitionOverwriteMode":              "spark.sql.sources.partitionOverwriteMode",
	"spark.databricks.delta.retentionDurationCheck.enabled": "spark.databricks.delta.retentionDurationCheck.enabled",
}

// catalogKeys name the catalog in which a session starts.
var catalogKeys = []string{"spark.databricks.sql.initial.catalog.name", "spark.databricks.sql.initial.catalog.namespace", "spark.sql.defaultCatalog"}

// sqlKeys begin the keys that may change what a statement does. Any other is about machines, credentials or a user's own code.
var sqlKeys = []string{"spark.sql.", "spark.databricks.sql.", "spark.databricks.delta."}

// tuningKeys begin those among them that change only Spark's speed, or the sizes of its files.
var tuningKeys = []string{
	"spark.sql.adaptive.", "spark.sql.autoBroadcastJoinThreshold", "spark.sql.broadcastTimeout", "spark.sql.cbo.", "spark.sql.codegen.",
	"spark.sql.execution.", "spark.sql.files.maxPartitionBytes", "spark.sql.files.maxRecordsPerFile", "spark.sql.files.openCostInBytes",
	"spark.sql.inMemoryColumnarStorage.", "spark.sql.join.", "spark.sql.parquet.compression.", "spark.sql.shuffle.",
	"spark.sql.streaming.", "spark.sql.ui.",
	"spark.databricks.delta.autoCompact.", "spark.databricks.delta.optimize.", "spark.databricks.delta.optimizeWrite.",
	"spark.databricks.delta.preview.enabled", "spark.databricks.delta.snapshotPartitions",
}

// applySparkConf puts a cluster's configuration under a session's own. It refuses what might change an answer, and cannot be obeyed.
func applySparkConf(conf map[string]string, opening *warehousev1.OpenSessionRequest) error {
	for _, key := range slices.Sorted(maps.Keys(conf)) {
		switch {
		case slices.Contains(catalogKeys, key):
			opening.Catalog = cmp.Or(opening.GetCatalog(), conf[key])
		case engineSettings[key] != "":
			if !isSet(opening.GetSettings(), key) {
				opening.Settings[key] = conf[key]
			}
		case beginsWithAny(key, sqlKeys) && !beginsWithAny(key, tuningKeys):
			return fault.NotImplemented("a driver's session on a cluster whose spark_conf has %s", key)
		}
	}
	return nil
}

// isSet looks for a setting under both of its names.
func isSet(settings map[string]string, sparkName string) bool {
	for key := range settings {
		if key == sparkName || strings.EqualFold(key, engineSettings[sparkName]) {
			return true
		}
	}
	return false
}

func beginsWithAny(key string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}
