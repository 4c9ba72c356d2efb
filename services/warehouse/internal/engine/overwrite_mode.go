package engine

import (
	"strings"

	"tarn/internal/sql/syntax"
)

// overwriteMode is a parameter that only a session on a cluster has, as in Databricks.
var overwriteMode = setting{name: "spark.sql.sources.partitionOverwriteMode", initial: "STATIC", apply: checkOverwriteMode}

func checkOverwriteMode(_ *settings, key, value string) error {
	if !strings.EqualFold(value, "STATIC") && !strings.EqualFold(value, "DYNAMIC") {
		return invalidSetting("OUT_OF_RANGE_OF_OPTIONS", key, value, "one of STATIC, DYNAMIC")
	}
	return nil
}

// inOverwriteMode marks an INSERT OVERWRITE that replaces only the partitions that it writes to.
func (r *run) inOverwriteMode(insert *syntax.Insert) (*syntax.Insert, error) {
	if !insert.Overwrite || !strings.EqualFold(r.session.settings.value(overwriteMode), "DYNAMIC") {
		return insert, nil
	}
	t, err := r.target(insert.Table, "INSERT")
	if err != nil {
		return nil, err
	}
	marked := *insert
	marked.Dynamic = len(t.snapshot.Metadata.PartitionColumns) > 0
	return &marked, nil
}
