package derived

import (
	"fmt"
	"strings"
	"time"

	"tarn/internal/fault"
	"tarn/internal/quartz"
)

// DefaultZone is that of a cron schedule which names none, in a session in UTC.
const DefaultZone = "Etc/UTC"

// Schedule says when a table is refreshed unasked. The zero value means never.
type Schedule struct {
	Cron string `json:"cron,omitempty"`
	Zone string `json:"zone,omitempty"`
	// Every counts units: HOURS, DAYS or WEEKS.
	Every int    `json:"every,omitempty"`
	Unit  string `json:"unit,omitempty"`
	// OnUpdate follows the tables that the query reads, with at least PauseSeconds between two refreshes if that is set.
	OnUpdate     bool  `json:"on_update,omitempty"`
	PauseSeconds int64 `json:"pause_seconds,omitempty"`
}

// units has the length of each unit, and the most of it that Databricks takes.
var units = map[string]struct {
	length time.Duration
	most   int
}{"HOURS": {time.Hour, 72}, "DAYS": {24 * time.Hour, 31}, "WEEKS": {7 * 24 * time.Hour, 8}}

const leastPauseSeconds = 60

// Check refuses a schedule that Databricks would.
func (s Schedule) Check() error {
	switch {
	case s.Unit != "" && (s.Every < 1 || s.Every > units[s.Unit].most):
		return fault.Invalidf("A schedule in %s takes a number from 1 to %d, not %d.", s.Unit, units[s.Unit].most, s.Every)
	case s.PauseSeconds != 0 && s.PauseSeconds < leastPauseSeconds:
		return fault.Invalidf("AT MOST EVERY takes an interval of at least 1 minute.")
	case s.Zone == "":
		return nil
	}
	if _, err := quartz.Parse(s.Cron); err != nil {
		return fault.Invalidf("Invalid cron expression %q: %v.", s.Cron, err)
	}
	if _, err := quartz.Zone(s.Zone); err != nil {
		return fault.Invalidf("Invalid time zone: %v.", err)
	}
	return nil
}

// IsDue reports whether the schedule lets a refresh follow the last one by now. A trigger also needs an update.
func (d *Definition) IsDue(last, now time.Time) bool {
	if d.Scheduled.After(last) {
		last = d.Scheduled
	}
	next, found := d.Schedule.next(last)
	return found && !next.After(now)
}

func (s Schedule) next(after time.Time) (time.Time, bool) {
	switch {
	case s.OnUpdate:
		return after.Add(time.Duration(s.PauseSeconds) * time.Second), true
	case s.Every > 0:
		return after.Add(time.Duration(s.Every) * units[s.Unit].length), true
	}
	expression, err := quartz.Parse(s.Cron)
	if err != nil {
		return time.Time{}, false
	}
	zone, err := quartz.Zone(s.Zone)
	if err != nil {
		return time.Time{}, false
	}
	return expression.Next(after, zone)
}

// String spells the schedule as DESCRIBE EXTENDED does, where dbt reads it.
func (s Schedule) String() string {
	switch {
	case s.Cron != "":
		return fmt.Sprintf("CRON '%s' AT TIME ZONE '%s'", s.Cron, s.Zone)
	case s.Every > 0:
		return fmt.Sprintf("EVERY %d %s", s.Every, s.Unit)
	case s.PauseSeconds > 0:
		return fmt.Sprintf("TRIGGER ON UPDATE AT MOST EVERY INTERVAL %d SECONDS", s.PauseSeconds)
	case s.OnUpdate:
		return "TRIGGER ON UPDATE"
	}
	return "MANUAL"
}

// Clause spells the schedule as CREATE takes it, and is empty for none.
func (s Schedule) Clause() string {
	switch text := s.String(); {
	case s == Schedule{}:
		return ""
	case strings.HasPrefix(text, "TRIGGER"):
		return text
	default:
		return "SCHEDULE " + text
	}
}
