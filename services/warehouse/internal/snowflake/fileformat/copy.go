package fileformat

import (
	"strconv"
	"strings"
)

// Pattern is the option that picks files by a regular expression.
var Pattern = Property{Name: "PATTERN", Kind: Text}

// LoadOptions are those of COPY INTO a table that a stage may hold too.
var LoadOptions = []Property{
	{Name: "ON_ERROR", Kind: Text, Default: "ABORT_STATEMENT", Check: func(value string) bool { return ReadOnError(value) != OnError{} }},
	{Name: "SIZE_LIMIT", Kind: Integer}, Flag("PURGE", false), Flag("RETURN_FAILED_ONLY", false),
	Flag("ENFORCE_LENGTH", true), Flag("TRUNCATECOLUMNS", false), Flag("FORCE", false),
	Choice("MATCH_BY_COLUMN_NAME", None, "CASE_SENSITIVE", "CASE_INSENSITIVE"),
	Flag("LOAD_UNCERTAIN_FILES", false), // No load is ever forgotten, so no file is uncertain.
}

// OnError is what a load does about bad rows.
type OnError struct {
	Abort, Continue bool
	// A file is skipped once it has Count bad rows, or more than Percent of them.
	Count, Percent int64
}

// ReadOnError gives the zero value for a text that is none of ON_ERROR's.
func ReadOnError(value string) OnError {
	switch value = strings.ToUpper(value); value {
	case "ABORT_STATEMENT":
		return OnError{Abort: true, Count: 1}
	case "CONTINUE":
		return OnError{Continue: true}
	case "SKIP_FILE":
		return OnError{Count: 1}
	}
	limit, skips := strings.CutPrefix(value, "SKIP_FILE_")
	limit, isShare := strings.CutSuffix(limit, "%")
	switch number, err := strconv.ParseInt(limit, 10, 64); {
	case !skips || err != nil || number < 1 || isShare && number > 100:
		return OnError{}
	case isShare:
		return OnError{Percent: number}
	default:
		return OnError{Count: number}
	}
}

// Limit is the number of bad rows, of so many, at which a file is not loaded.
func (o OnError) Limit(rows int64) int64 {
	switch {
	case o.Continue:
		return max(rows, 1)
	case o.Percent > 0:
		return rows*o.Percent/100 + 1
	}
	return o.Count
}
