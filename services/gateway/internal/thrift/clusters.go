package thrift

import (
	"context"
	"strings"

	"tarn/internal/fault"
	"tarn/internal/sql/syntax"
	schedulerv1 "tarn/proto/tarn/scheduler/v1"
)

const clusterTags = "spark.databricks.clusterUsageTags."

// engineSettings gives Databricks SQL's name for each part of a cluster's Spark configuration that the engine obeys.
var engineSettings = map[string]string{
	syntax.TimeZoneKey:                         "timezone",
	"spark.sql.ansi.enabled":                   "ansi_mode",
	"spark.sql.sources.partitionOverwriteMode": "spark.sql.sources.partitionOverwriteMode",
	"spark.sql.legacy.timeParserPolicy":        "legacy_time_parser_policy",
}

// clusterSettings gives what a session on the cluster begins with. As on Databricks, connecting starts a terminated cluster.
func (x *exchange) clusterSettings(ctx context.Context) (map[string]string, error) {
	found, err := x.clusters.GetCluster(ctx, &schedulerv1.GetClusterRequest{ClusterId: x.clusterID})
	if err != nil {
		return nil, err
	}
	if found.GetCluster().GetState() == "TERMINATED" {
		start := &schedulerv1.ChangeClusterRequest_Start{Start: &schedulerv1.ChangeClusterRequest_Plain{}}
		_, err := x.clusters.ChangeCluster(ctx, &schedulerv1.ChangeClusterRequest{ClusterId: x.clusterID, Change: start})
		// Another connection may have started it. A read-only instance cannot note the start, but it still runs queries.
		if err != nil && !fault.Is(err, fault.Precondition) && !fault.Is(err, fault.Denied) {
			return nil, err
		}
	}
	spec := found.GetCluster().GetSpec()
	settings := map[string]string{
		clusterTags + "clusterId": x.clusterID, clusterTags + "clusterName": spec.GetClusterName(), clusterTags + "sparkVersion": spec.GetSparkVersion(),
	}
	for key, value := range spec.GetSparkConf() {
		if engineSettings[key] != "" {
			settings[key] = value
		}
	}
	return settings, nil
}

// overlaid puts a session's own settings over its cluster's, whichever of its two names each goes by.
func overlaid(cluster, own map[string]string) map[string]string {
	for key, value := range own {
		for sparkName, name := range engineSettings {
			if _, isOwn := own[sparkName]; strings.EqualFold(key, name) && !isOwn {
				delete(cluster, sparkName)
			}
		}
		cluster[key] = value
	}
	return cluster
}
