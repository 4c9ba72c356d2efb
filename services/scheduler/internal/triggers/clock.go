package triggers

import (
	"strconv"
	"time"

	"tarn/internal/fault"
	"tarn/internal/quartz"
	schedulerv1 "tarn/proto/tarn/scheduler/v1"
	"tarn/services/scheduler/internal/hooks"
)

// minScheduleGap is the least time that Databricks leaves between two runs of a schedule.
const minScheduleGap = 10 * time.Second

var periodUnits = map[string]time.Duration{
	"MINUTES": time.Minute, "HOURS": time.Hour, "DAYS": 24 * time.Hour, "WEEKS": 7 * 24 * time.Hour,
}

// clockState is the record of a schedule or a periodic trigger.
type clockState struct {
	// Served is the time up to which nothing is left to fire, in milliseconds.
	Served int64 `json:"served"`
}

func lookAtSchedule(job hooks.Triggered, now time.Time) (outcome, error) {
	expression, zone, err := readSchedule(job.Job.GetSettings().GetSchedule())
	if err != nil {
		return outcome{}, err
	}
	return lookAtClock(job, now, func(after time.Time) (time.Time, bool) { return expression.Next(after, zone) })
}

func lookAtPeriod(job hooks.Triggered, now time.Time) (outcome, error) {
	periodic := job.Job.GetSettings().GetTrigger().GetPeriodic()
	period := int64(periodic.GetInterval()) * periodUnits[periodic.GetUnit()].Milliseconds()
	return lookAtClock(job, now, func(after time.Time) (time.Time, bool) {
		passed := (after.UnixMilli() - job.Since) / period
		return time.UnixMilli(job.Since + (passed+1)*period), true
	})
}

func lookAtClock(job hooks.Triggered, now time.Time, next func(after time.Time) (time.Time, bool)) (outcome, error) {
	state := clockState{Served: job.Since}
	if err := recall(job, &state); err != nil {
		return outcome{}, err
	}
	due, found := next(time.UnixMilli(state.Served))
	if !found || due.After(now) {
		return outcome{due: due}, nil
	}
	state.Served = max(now.UnixMilli(), due.Add(minScheduleGap).UnixMilli()-1)
	references := map[string]string{"job.trigger.time.timestamp_ms": strconv.FormatInt(due.UnixMilli(), 10)}
	return outcome{state: state, fire: schedulerv1.TriggerPeriodic, references: references}, nil
}

func readSchedule(schedule *schedulerv1.CronSchedule) (*quartz.Expression, *time.Location, error) {
	expression, err := quartz.Parse(schedule.GetQuartzCronExpression())
	if err != nil {
		return nil, nil, fault.Invalidf("Invalid quartz_cron_expression %q: %v.", schedule.GetQuartzCronExpression(), err)
	}
	zone, err := quartz.Zone(schedule.GetTimezoneId())
	if err != nil {
		return nil, nil, fault.Invalidf("Invalid timezone_id: %v.", err)
	}
	return expression, zone, nil
}
