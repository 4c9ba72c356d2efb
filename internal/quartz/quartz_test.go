package quartz

import (
	"strings"
	"testing"
	"time"
)

func TestNext(t *testing.T) {
	// Each case gives a start, and then the times that follow it.
	cases := []struct{ expression, zone, times string }{
		{"0 15 10 * * ?", "UTC", "2025-01-01T10:15:00Z 2025-01-02T10:15:00Z"},
		{"5/20 * * * * ?", "UTC", "2025-01-01T23:59:25.5Z 2025-01-01T23:59:45Z 2025-01-02T00:00:05Z"},
		{"0 0 22-2/2 * * ?", "UTC", "2025-01-01T03:00:00Z 2025-01-01T22:00:00Z 2025-01-02T00:00:00Z 2025-01-02T02:00:00Z"},
		{"0 0 0 ? * 1", "UTC", "2025-01-01T00:00:00Z 2025-01-05T00:00:00Z"},
		{"0 0 0 ? * sat-mon", "UTC", "2025-01-05T00:00:00Z 2025-01-06T00:00:00Z 2025-01-11T00:00:00Z"},
		{"0 0 0 ? * L", "UTC", "2025-01-01T00:00:00Z 2025-01-04T00:00:00Z"},
		{"0 0 0 ? * 6L", "UTC", "2025-01-01T00:00:00Z 2025-01-31T00:00:00Z 2025-02-28T00:00:00Z"},
		{"0 0 0 ? * WED#5", "UTC", "2025-01-01T00:00:00Z 2025-01-29T00:00:00Z 2025-04-30T00:00:00Z"},
		{"0 0 0 L * ?", "UTC", "2024-02-01T00:00:00Z 2024-02-29T00:00:00Z 2024-03-31T00:00:00Z"},
		{"0 0 0 L-2 * ?", "UTC", "2025-02-01T00:00:00Z 2025-02-26T00:00:00Z"},
		{"0 0 0 LW * ?", "UTC", "2025-08-01T00:00:00Z 2025-08-29T00:00:00Z"},
		{"0 0 0 1W * ?", "UTC", "2025-01-02T00:00:00Z 2025-02-03T00:00:00Z"},
		{"0 0 0 15W * ?", "UTC", "2025-02-01T00:00:00Z 2025-02-14T00:00:00Z"},
		{"0 0 0 29 FEB ? 2025-2030", "UTC", "2025-01-01T00:00:00Z 2028-02-29T00:00:00Z never"},
		{"0 0 0 30 2 ?", "UTC", "2025-01-01T00:00:00Z never"},
		{"0 0 9 * * ?", "GMT-03:30", "2025-01-01T00:00:00Z 2025-01-01T09:00:00-03:30"},
		{"0 0 9 * * ?", "PST", "2025-07-01T00:00:00Z 2025-07-01T09:00:00-07:00"},
		{"0 30 2 * * ?", "America/New_York", "2025-03-08T02:30:00-05:00 2025-03-10T02:30:00-04:00"},
		{"0 30 1 * * ?", "America/New_York", "2025-11-01T01:30:00-04:00 2025-11-02T01:30:00-05:00 2025-11-03T01:30:00-05:00"},
		{"0 0 * * * ?", "Europe/Oslo", "2025-10-26T01:00:00+02:00 2025-10-26T02:00:00+01:00 2025-10-26T03:00:00+01:00"},
	}
	for _, c := range cases {
		expression, err := Parse(c.expression)
		zone, zoneErr := Zone(c.zone)
		if err != nil || zoneErr != nil {
			t.Fatalf("%s in %s: %v, %v", c.expression, c.zone, err, zoneErr)
		}
		times := strings.Fields(c.times)
		for i, want := range times[1:] {
			after, err := time.Parse(time.RFC3339, times[i])
			if err != nil {
				t.Fatal(err)
			}
			got := "never"
			if next, found := expression.Next(after, zone); found {
				got = next.In(zone).Format(time.RFC3339)
			}
			if got != want {
				t.Errorf("%s after %s: got %s, want %s", c.expression, times[i], got, want)
			}
		}
	}
}

func TestBadExpressionsNameTheirFault(t *testing.T) {
	for text, want := range map[string]string{
		"0 3 * * *":             "5 fields",
		"0 0 3 * * *":           "must be '?'",
		"0 0 3 ? * ?":           "must be '?'",
		"60 0 3 * * ?":          "second",
		"0 ? 3 * * ?":           "minute",
		"0 0/60 3 * * ?":        "step of the minute",
		"0 0 24 * * ?":          "hour",
		"0 0 3 1-5W * ?":        "day of the month",
		"0 0 3 L-31 * ?":        "after L-",
		"0 0 3 * SMARCH ?":      "month",
		"0 0 3 ? * 0":           "day of the week",
		"0 0 3 ? * MON/2":       "cannot follow a name",
		"0 0 3 ? * 2#6":         "after #",
		"0 0 3 * * ? 2030-2025": "backwards",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error about %q", text, err, want)
		}
	}
}
