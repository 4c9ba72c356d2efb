package s3

import (
	"net/http"
	"strconv"
	"strings"

	"tarn/internal/fault"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// conditionsIn reads HTTP's four conditions, whose names follow the prefix.
func conditionsIn(header http.Header, prefix string) *storagev1.Conditions {
	return &storagev1.Conditions{
		IfMatch:             strings.Join(header.Values(prefix+"If-Match"), ","),
		IfNoneMatch:         strings.Join(header.Values(prefix+"If-None-Match"), ","),
		IfModifiedSinceMs:   parseDate(header.Get(prefix + "If-Modified-Since")),
		IfUnmodifiedSinceMs: parseDate(header.Get(prefix + "If-Unmodified-Since")),
	}
}

// parseDate gives nil for what is not a date, since HTTP says to ignore such a condition.
func parseDate(text string) *int64 {
	date, err := http.ParseTime(text)
	if err != nil {
		return nil
	}
	return new(date.UnixMilli())
}

// writeConditions reads the conditions of a change. S3 has no others than these, and nor has Tarn.
func (r *request) writeConditions() (*storagev1.Conditions, error) {
	conditions := conditionsIn(r.header, "")
	if conditions.IfModifiedSinceMs != nil || conditions.IfUnmodifiedSinceMs != nil {
		return nil, fault.NotImplemented("If-Modified-Since or If-Unmodified-Since in a change")
	}
	if none := conditions.GetIfNoneMatch(); none != "" && (none != "*" || r.Request.Method == http.MethodDelete) {
		return nil, fault.NotImplemented("If-None-Match: %s in a %s", none, r.Request.Method)
	}
	return conditions, r.allowMatch(r.key, conditions.GetIfMatch())
}

// allowMatch asks for the right to read an object whose ETag a change depends on, since the outcome tells of its content.
func (r *request) allowMatch(key, ifMatch string) error {
	if ifMatch == "" || ifMatch == "*" {
		return nil
	}
	return r.allow("s3:GetObject", key)
}

// parseRange gives nil unless the text is one range of bytes. S3 then sends the whole object.
func parseRange(text string) *storagev1.ByteRange {
	bounds, inBytes := strings.CutPrefix(text, "bytes=")
	from, to, dashed := strings.Cut(strings.TrimSpace(bounds), "-")
	first, firstOK := parseBound(from)
	last, lastOK := parseBound(to)
	if !inBytes || !dashed || !firstOK || !lastOK || from+to == "" || (first != nil && last != nil && *last < *first) {
		return nil
	}
	return &storagev1.ByteRange{First: first, Last: last}
}

func parseBound(text string) (*int64, bool) {
	if text == "" {
		return nil, true
	}
	// A number that is too large comes back as the largest, which lies beyond any object's end as well.
	bound, _ := strconv.ParseUint(text, 10, 62)
	return new(int64(bound)), strings.Trim(text, "0123456789") == ""
}

func (r *request) partNumber() (int32, error) {
	const lastPart = 10000
	number, err := wholeNumber("partNumber", r.query.Get("partNumber"))
	if err != nil || number < 1 || number > lastPart {
		return 0, invalidArgument("Part number must be an integer between 1 and %d, inclusive.", lastPart)
	}
	return number, nil
}
