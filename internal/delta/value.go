package delta

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"tarn/internal/fault"
)

// Value is a partition value, a statistic or a constant of a predicate:
//
//	NULL                        nil
//	boolean                     bool
//	byte, short, integer, long  int64
//	float, double               float64 (a float is widened exactly)
//	decimal                     *big.Rat
//	string, binary              string, []byte
//	date                        Date
//	timestamp, timestamp_ntz    Timestamp
type Value = any

// Date is a number of days since 1970-01-01.
type Date int32

// Timestamp is a number of microseconds since 1970-01-01 00:00:00, which is in
// UTC for the type timestamp and in no zone for timestamp_ntz.
type Timestamp int64

const secondsPerDay = 24 * 60 * 60

// Time is the start of the day in UTC.
func (d Date) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Time is the timestamp in UTC.
func (t Timestamp) Time() time.Time { return time.UnixMicro(int64(t)).UTC() }

// timestampLayouts omit fractions of a second, which time.Parse accepts anyway.
var timestampLayouts = []string{
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05", "2006-01-02 15:04:05Z07", time.DateOnly,
}

// ParseValue reads a value of a primitive type as a Delta log spells it, or as
// DuckDB casts it to text. A timestamp with no offset is in UTC.
func ParseValue(t Type, text string) (Value, error) {
	switch t.family() {
	case "string":
		return text, nil
	case "binary":
		return []byte(text), nil
	case "boolean":
		return strconv.ParseBool(text)
	case "byte", "short", "integer", "long":
		return strconv.ParseInt(text, 10, 64)
	case "float":
		return strconv.ParseFloat(text, 32)
	case "double":
		return strconv.ParseFloat(text, 64)
	case "decimal":
		if number, ok := new(big.Rat).SetString(text); ok {
			return number, nil
		}
		return nil, fmt.Errorf("%q is not a decimal", text)
	case "date":
		day, err := parseTime(time.DateOnly, text)
		return Date(day.Unix() / secondsPerDay), err
	case "timestamp", "timestamp_ntz":
		return parseTimestamp(text)
	}
	return nil, fmt.Errorf("the type %s has no text form", t.Name)
}

// parseTime is time.Parse, which also takes the signed years that Spark writes before 0 and after 9999.
func parseTime(layout, text string) (time.Time, error) {
	const cycle, baseYear, mostDigits = 400, 2000, 6 // The calendar repeats after a cycle.
	if !strings.HasPrefix(text, "+") && !strings.HasPrefix(text, "-") {
		return time.Parse(layout, text)
	}
	digits, rest, _ := strings.Cut(text[1:], "-")
	year, err := strconv.Atoi(text[:1] + digits)
	if err != nil || len(digits) > mostDigits {
		return time.Parse(layout, text)
	}
	standIn := baseYear + year%cycle
	at, err := time.Parse(layout, strconv.Itoa(standIn)+"-"+rest)
	return at.AddDate(year-standIn, 0, 0), err
}

func parseTimestamp(text string) (Value, error) {
	spaced := strings.Replace(text, "T", " ", 1)
	for _, layout := range timestampLayouts {
		if at, err := parseTime(layout, spaced); err == nil {
			return Timestamp(at.UnixMicro()), nil
		}
	}
	return nil, fmt.Errorf("%q is not a timestamp", text)
}

// FormatValue spells a value of type t as a partition value in the log. NULL is
// the empty text, and the log cannot tell an empty string from it.
func FormatValue(t Type, value Value) (string, error) {
	switch v := value.(type) {
	case nil:
		return "", nil
	case bool:
		return strconv.FormatBool(v), nil
	case int64:
		return strconv.FormatInt(v, 10), nil
	case float64:
		return formatFloat(t, v), nil
	case *big.Rat:
		return v.FloatString(t.scale()), nil
	case string:
		return validText(v)
	case []byte:
		return validText(string(v))
	case Date:
		return formatTime(v.Time(), time.DateOnly)
	case Timestamp:
		if t.Name == "timestamp_ntz" {
			return formatTime(v.Time(), "2006-01-02 15:04:05.000000")
		}
		return formatTime(v.Time(), "2006-01-02T15:04:05.000000Z")
	}
	return "", errors.ErrUnsupported
}

func validText(text string) (string, error) {
	if !utf8.ValidString(text) {
		return "", fault.NotImplemented("partition values that are not valid UTF-8")
	}
	return text, nil
}

func formatTime(at time.Time, layout string) (string, error) {
	if at.Year() < 1 || at.Year() > 9999 {
		return "", fault.NotImplemented("partition values outside the years 1 to 9999")
	}
	return at.Format(layout), nil
}

func formatFloat(t Type, number float64) string {
	switch {
	case math.IsNaN(number):
		return "NaN"
	case math.IsInf(number, 1):
		return "Infinity"
	case math.IsInf(number, -1):
		return "-Infinity"
	}
	bits := 64
	if t.Name == "float" {
		bits = 32
	}
	text := strconv.FormatFloat(number, 'G', -1, bits)
	if !strings.ContainsAny(text, ".E") {
		text += ".0"
	}
	return text
}

// CompareValues orders two values of one type, neither of which is NULL.
func CompareValues(a, b Value) int {
	order, _ := compareValues(a, b)
	return order
}

// compareValues orders two values as SQL does, with NaN above every number. It
// returns false if either is NULL or their types do not compare.
func compareValues(a, b Value) (order int, ok bool) {
	switch x := a.(type) {
	case bool:
		y, ok := b.(bool)
		return compareBools(x, y), ok
	case int64:
		if y, ok := b.(*big.Rat); ok {
			return big.NewRat(x, 1).Cmp(y), true
		}
		return compareAs(x, b)
	case *big.Rat:
		switch y := b.(type) {
		case *big.Rat:
			return x.Cmp(y), true
		case int64:
			return x.Cmp(big.NewRat(y, 1)), true
		}
	case float64:
		if y, ok := b.(float64); ok && (math.IsNaN(x) || math.IsNaN(y)) {
			return compareBools(math.IsNaN(x), math.IsNaN(y)), true
		}
		return compareAs(x, b)
	case string:
		return compareAs(x, b)
	case []byte:
		y, ok := b.([]byte)
		return bytes.Compare(x, y), ok
	case Date:
		return compareAs(x, b)
	case Timestamp:
		return compareAs(x, b)
	}
	return 0, false
}

func compareAs[T cmp.Ordered](x T, other Value) (order int, ok bool) {
	y, ok := other.(T)
	return cmp.Compare(x, y), ok
}

func compareBools(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return 1
	}
	return -1
}
