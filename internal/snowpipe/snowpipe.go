// Package snowpipe is the form in which the metastore keeps one of Snowflake's pipes.
// The warehouse writes it, the scheduler gives it new files, and the gateway reports from it.
package snowpipe

import (
	"slices"
	"time"
)

// Kind is the kind of definition that holds a Pipe.
const Kind = "PIPE"

// The statuses that a pipe itself gives to a file. The others are those of COPY.
const (
	Waiting = "LOAD_IN_PROGRESS"
	Loaded  = "LOADED"
	Failed  = "LOAD_FAILED"
)

// memory is how long a pipe knows that it has loaded a file, as in Snowflake.
const memory = 14 * 24 * time.Hour

// Pipe is the body of a definition.
type Pipe struct {
	Copy string `json:"copy"`
	// Database and Schema complete the names in Copy.
	Database string `json:"database"`
	Schema   string `json:"schema"`
	Paused   bool   `json:"paused,omitempty"`
	Files    []File `json:"files,omitempty"`
	// Pattern is the PATTERN of Copy, and InStage the path that follows its stage's name.
	Pattern string `json:"pattern,omitempty"`
	InStage string `json:"in_stage,omitempty"`
	// External is true if the stage lies in a bucket.
	External bool `json:"external,omitempty"`
	// Cloned is true for the clone of an AUTO_INGEST pipe, which ignores uploads until it is resumed.
	Cloned bool `json:"cloned,omitempty"`
	// Watch is nil without AUTO_INGEST.
	Watch *Watch `json:"watch,omitempty"`
	// LastMark counts the files whose load has ended.
	LastMark int64 `json:"last_mark,omitempty"`
}

// File is a file that a pipe was given. Its JSON is that of Snowpipe's reports.
type File struct {
	Path       string    `json:"path"`
	Status     string    `json:"status"`
	Complete   bool      `json:"complete"`
	Received   time.Time `json:"timeReceived"`
	Ended      time.Time `json:"lastInsertTime,omitzero"`
	Inserted   int64     `json:"rowsInserted"`
	Parsed     int64     `json:"rowsParsed"`
	Errors     int64     `json:"errorsSeen"`
	FirstError string    `json:"firstError,omitempty"`
	Mark       int64     `json:"mark,omitempty"`
}

// Queue adds the files that its PATTERN matches and that the pipe has not been given before, and lists those.
func (p *Pipe) Queue(paths []string, now time.Time) (added []string) {
	p.Files = slices.DeleteFunc(p.Files, func(file File) bool { return file.Complete && now.Sub(file.Ended) > memory })
	known := p.known()
	for _, path := range p.Matching(paths) {
		if !known[path] {
			known[path], added = true, append(added, path)
			p.Files = append(p.Files, File{Path: path, Status: Waiting, Received: now.UTC()})
		}
	}
	return added
}

func (p *Pipe) known() map[string]bool {
	known := map[string]bool{}
	for _, file := range p.Files {
		known[file.Path] = true
	}
	return known
}

// Pending lists the files that wait.
func (p *Pipe) Pending() (paths []string) {
	for _, file := range p.Files {
		if !file.Complete {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// End records how the loads of waiting files ended, by their paths.
func (p *Pipe) End(outcomes map[string]File, now time.Time) {
	for i, file := range p.Files {
		if ended, ok := outcomes[file.Path]; ok && !file.Complete {
			p.LastMark++
			ended.Path, ended.Received, ended.Ended, ended.Complete, ended.Mark = file.Path, file.Received, now.UTC(), true, p.LastMark
			p.Files[i] = ended
		}
	}
}

// Status is the JSON of SYSTEM$PIPE_STATUS.
type Status struct {
	State        string    `json:"executionState"`
	Pending      int       `json:"pendingFileCount"`
	LastIngested time.Time `json:"lastIngestedTimestamp,omitzero"`
	LastPath     string    `json:"lastIngestedFilePath,omitempty"`
	Channel      string    `json:"notificationChannelName,omitempty"`
}

// Status says how the pipe is doing.
func (p *Pipe) Status() Status {
	status := Status{State: "RUNNING", Pending: len(p.Pending())}
	if p.Cloned {
		status.State = "STOPPED_CLONED"
	} else if p.Paused {
		status.State = "PAUSED"
	}
	if p.Watch != nil {
		status.Channel = Channel
	}
	for _, file := range p.Files {
		if file.Complete && file.Mark == p.LastMark {
			status.LastIngested, status.LastPath = file.Ended, file.Path
		}
	}
	return status
}
