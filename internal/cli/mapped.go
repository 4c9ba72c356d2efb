package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docker/go-units"

	"tarn/internal/mapped"
)

// addMappedBuckets adds the flags of every process that opens the lake.
func (o *options) addMappedBuckets(c command) {
	if c.Lookup("map-bucket") != nil {
		return
	}
	// It is parsed later, since a flag's error would show the keys.
	c.StringArrayVar(&o.mappings, "map-bucket", nil, "bucket on another S3 server, to read: a `MAPPING` is "+mapped.Form)
	define(c, &o.bucketCache, "bucket-cache", "SIZE", "10GB", parseBytes, "most disk space for the copies of each mapped bucket")
}

func parseBytes(text string) (int64, error) {
	if _, err := parseSize(text); err != nil {
		return 0, err
	}
	if strings.ContainsAny(text, "iI") {
		return units.RAMInBytes(text)
	}
	return units.FromHumanSize(text)
}

// mapBuckets follows the opening of the lake. A variable has its mappings between spaces.
func (p *process) mapBuckets() error {
	for _, mapping := range strings.Fields(strings.Join(p.mappings, " ")) {
		bucket, err := mapped.Parse(mapping)
		if err != nil {
			return fmt.Errorf("--map-bucket: %w", err)
		}
		if slices.ContainsFunc(p.mapped, func(other *mapped.Bucket) bool { return other.Name == bucket.Name }) {
			return fmt.Errorf("--map-bucket: %s is mapped twice", bucket.Name)
		}
		if err := bucket.Attach(p.lake, p.bucketCache); err != nil {
			return fmt.Errorf("--map-bucket: %w", err)
		}
		p.mapped = append(p.mapped, bucket)
		p.closeOnStop(bucket.Close)
	}
	return nil
}
