// Package quartz reads the cron expressions of the Quartz scheduler, and finds their times.
//
// An expression has the fields second, minute, hour, day of month, month, day of
// week (1 is Sunday) and, optionally, year. Exactly one of the two days is "?".
// A time of day that a change of the clocks skips does not fire, and one that
// it repeats fires only the second time.
package quartz

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Expression is a parsed cron expression.
type Expression struct {
	seconds, minutes, hours, months, years []int
	onDay                                  dayRule
}

// Parse reads an expression. Its error says which field is wrong, and how.
func Parse(text string) (*Expression, error) {
	parts := strings.Fields(strings.ToUpper(text))
	if len(parts) == 6 {
		parts = append(parts, "*")
	}
	if len(parts) != 7 {
		return nil, fmt.Errorf("it has %d fields, and needs 6 or 7, of which the first is the second of the minute", len(parts))
	}
	var e Expression
	var errs [6]error
	e.seconds, errs[0] = second.parse(parts[0])
	e.minutes, errs[1] = minute.parse(parts[1])
	e.hours, errs[2] = hour.parse(parts[2])
	e.onDay, errs[3] = parseDays(parts[3], parts[5])
	e.months, errs[4] = month.parse(parts[4])
	e.years, errs[5] = year.parse(parts[6])
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	return &e, nil
}

// Next gives the first time after the given one, by the clocks of zone, or false if there is none.
func (e *Expression) Next(after time.Time, zone *time.Location) (time.Time, bool) {
	from := wallClock(after, zone)
	for day := from.Truncate(24 * time.Hour); day.Year() <= e.years[len(e.years)-1]; day = day.AddDate(0, 0, 1) {
		if !slices.Contains(e.months, int(day.Month())) || !slices.Contains(e.years, day.Year()) || !e.onDay(day) {
			continue
		}
		if next, found := e.firstOn(day, from, zone); found {
			return next, true
		}
	}
	return time.Time{}, false
}

// firstOn gives the first time of a day at which the clocks show more than from.
func (e *Expression) firstOn(day, from time.Time, zone *time.Location) (time.Time, bool) {
	for _, h := range e.hours {
		for _, m := range e.minutes {
			start := day.Add(time.Duration(h)*time.Hour + time.Duration(m)*time.Minute)
			if from.Sub(start) >= time.Minute {
				continue
			}
			for _, s := range e.seconds {
				wall := start.Add(time.Duration(s) * time.Second)
				if at, exists := lastInstant(wall, zone); exists && wall.After(from) {
					return at, true
				}
			}
		}
	}
	return time.Time{}, false
}

// wallClock gives what the clocks of zone show at an instant, as a time in UTC.
func wallClock(at time.Time, zone *time.Location) time.Time {
	_, offset := at.In(zone).Zone()
	return at.UTC().Add(time.Duration(offset) * time.Second)
}

// lastInstant gives the last instant at which the clocks of zone show wall, or false if they skip it.
func lastInstant(wall time.Time, zone *time.Location) (time.Time, bool) {
	for _, near := range []time.Time{wall.AddDate(0, 0, 1), wall.AddDate(0, 0, -1)} {
		_, offset := near.In(zone).Zone()
		if at := wall.Add(-time.Duration(offset) * time.Second); wallClock(at, zone).Equal(wall) {
			return at, true
		}
	}
	return time.Time{}, false
}
