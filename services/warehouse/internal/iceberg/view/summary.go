package view

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tarn/internal/delta"
	"tarn/services/warehouse/internal/iceberg/manifest"
)

// versionKey, in a snapshot's summary, has its Delta version.
const versionKey = "delta-version"

// countKeys names the counts of files, rows and bytes in a summary.
type countKeys struct{ files, rows, bytes string }

var (
	changeKeys = map[manifest.Status][2]countKeys{
		manifest.Added: {
			manifest.Data:    {"added-data-files", "added-records", "added-files-size"},
			manifest.Deletes: {"added-delete-files", "added-position-deletes", "added-files-size"},
		},
		manifest.Deleted: {
			manifest.Data:    {"deleted-data-files", "deleted-records", "removed-files-size"},
			manifest.Deletes: {"removed-delete-files", "removed-position-deletes", "removed-files-size"},
		},
	}
	totalKeys = [2]countKeys{
		manifest.Data:    {"total-data-files", "total-records", "total-files-size"},
		manifest.Deletes: {"total-delete-files", "total-position-deletes", "total-files-size"},
	}
)

type counts map[string]int64

func (c counts) add(keys countKeys, files, rows, bytes int64) {
	c[keys.files] += files
	c[keys.rows] += rows
	c[keys.bytes] += bytes
}

func summarize(version delta.Transition, drafts []*draft, files []*manifest.File) map[string]string {
	counted := counts{"total-equality-deletes": 0, versionKey: version.Version}
	for content, keys := range totalKeys {
		var count, rows, bytes int64
		for _, file := range files {
			if file.Content == manifest.Content(content) {
				count, rows, bytes = count+1, rows+file.Rows, bytes+file.Size
			}
		}
		counted.add(keys, count, rows, bytes)
	}
	for _, d := range drafts {
		for _, e := range d.entries {
			if e.Status != manifest.Existing {
				counted.add(changeKeys[e.Status][e.Content], 1, e.Rows, e.Size)
			}
		}
	}
	summary := clientSummary(version)
	for key, count := range counted {
		summary[key] = strconv.FormatInt(count, 10)
	}
	summary["operation"] = counted.operation(version.Rearranges)
	return summary
}

// clientSummary leaves out the client's counts, which may cover only the last of the snapshots that became one version.
func clientSummary(version delta.Transition) map[string]string {
	var given map[string]string
	if json.Unmarshal([]byte(version.Parameters[SummaryParameter]), &given) != nil || given == nil {
		return map[string]string{}
	}
	maps.DeleteFunc(given, func(key, _ string) bool {
		word, _, found := strings.Cut(key, "-")
		return found && slices.Contains([]string{"added", "deleted", "removed", "total"}, word)
	})
	return given
}

func (c counts) operation(rearranges bool) string {
	removes := c["deleted-data-files"]+c["added-delete-files"] > 0
	restores := c["removed-position-deletes"] > c["added-position-deletes"] && c["deleted-data-files"] == 0
	switch {
	case rearranges && removes:
		return "replace"
	case restores, removes && c["added-data-files"] > 0:
		return "overwrite"
	case removes:
		return "delete"
	}
	return "append"
}
