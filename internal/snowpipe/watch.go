package snowpipe

import (
	"hash/fnv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tarn/internal/stage"
)

// Channel is the queue to which a bucket in the cloud would be told to send its events.
const Channel = "arn:aws:sqs:us-east-1:000000000000:tarn-snowpipe"

// clockDoubt is how far the time of a file may be from that of its arrival.
const clockDoubt = time.Hour

// Watch is where an AUTO_INGEST pipe looks for new files.
type Watch struct {
	// Bucket is s3://BUCKET/, and Prefix the start of the keys.
	Bucket string    `json:"bucket"`
	Prefix string    `json:"prefix"`
	Since  time.Time `json:"since"`
	// Earlier has, in order, a hash of each file that was there already and is too young to be told by its time.
	Earlier []uint64 `json:"earlier,omitempty"`
}

// NewWatch leaves out the files that are there now, as Snowflake hears only of later ones.
func NewWatch(bucket, prefix string, present []stage.File, now time.Time) *Watch {
	watch := &Watch{Bucket: bucket, Prefix: prefix, Since: now.Add(-clockDoubt).UTC()}
	for _, file := range present {
		if file.Modified.After(watch.Since) {
			watch.Earlier = append(watch.Earlier, hashOf(file))
		}
	}
	slices.Sort(watch.Earlier)
	return watch
}

func hashOf(file stage.File) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(strconv.AppendInt([]byte(file.Name+"\x00"), file.Modified.UnixNano(), 10)) // It never fails.
	return hash.Sum64()
}

// Arrived picks, from the files at the pipe's Watch, the paths that it has yet to be given.
func (p *Pipe) Arrived(files []stage.File, now time.Time) []string {
	known := p.known()
	var paths []string
	for _, file := range files {
		path := PathOf(file.Name, p.Watch.Prefix)
		_, wasThere := slices.BinarySearch(p.Watch.Earlier, hashOf(file))
		// The pipe may have forgotten a file that is older than its memory.
		if !known[path] && !wasThere && file.Modified.After(p.Watch.Since) && now.Sub(file.Modified) < memory-clockDoubt {
			paths = append(paths, path)
		}
	}
	return p.Matching(paths)
}

// PathOf gives the path by which a pipe knows a file whose name starts with the pipe's location.
func PathOf(name, location string) string { return strings.TrimPrefix(name[len(location):], "/") }

// Matching keeps the paths that the pipe's PATTERN matches. As in Snowflake, that sees what follows the stage's URL.
func (p *Pipe) Matching(paths []string) []string {
	if p.Pattern == "" {
		return paths
	}
	pattern, err := regexp.Compile("(?s)^/?(?:" + p.Pattern + ")$") // CREATE PIPE has checked it.
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		inFolder := strings.TrimSuffix(p.InStage, "/") + "/" + strings.TrimPrefix(path, "/")
		return err != nil || !pattern.MatchString(inFolder) && !pattern.MatchString(p.InStage+path)
	})
}
