package engine

import (
	"context"
	"maps"
	"strings"
	"unicode/utf8"

	"tarn/internal/fault"
	schedulerv1 "tarn/proto/tarn/scheduler/v1"
	"tarn/services/scheduler/internal/access"
	"tarn/services/scheduler/internal/settings"
)

const (
	maxTokenLength = 64
	canceledByUser = "Run cancelled by user."
)

// RunNow implements JobService.
func (e *Engine) RunNow(ctx context.Context, request *schedulerv1.RunNowRequest) (*schedulerv1.RunNowResponse, error) {
	if err := requireID("job_id", request.JobId); err != nil {
		return nil, err
	}
	id, err := e.startOnce(ctx, request.JobId, request.IdempotencyToken, func(c *change) (*run, error) {
		return c.startJob(request.JobId, func(record *schedulerv1.RunRecord) {
			record.JobParameters, record.OverridingParameters = request.JobParameters, request.OverridingParameters
			if request.Queue != nil {
				record.MayQueue = request.Queue.GetEnabled()
			}
		}, request.Only)
	})
	return &schedulerv1.RunNowResponse{RunId: id, NumberInJob: id}, err
}

// SubmitRun implements JobService.
func (e *Engine) SubmitRun(ctx context.Context, request *schedulerv1.SubmitRunRequest) (*schedulerv1.SubmitRunResponse, error) {
	if request.Settings.GetSchedule() != nil || request.Settings.GetTrigger() != nil {
		return nil, fault.Invalidf("A submitted run has no schedule or trigger.")
	}
	permissions, err := access.Initial(request.Access)
	if err != nil {
		return nil, err
	}
	accepted, err := e.accept(ctx, request.Settings)
	if err != nil {
		return nil, err
	}
	id, err := e.startOnce(ctx, 0, request.IdempotencyToken, func(c *change) (*run, error) {
		return c.start(&schedulerv1.RunRecord{Settings: accepted, Trigger: schedulerv1.TriggerOneTime, Access: permissions}, nil)
	})
	return &schedulerv1.SubmitRunResponse{RunId: id}, err
}

// startOnce gives the run that the token has started before, and otherwise starts one.
func (e *Engine) startOnce(ctx context.Context, jobID int64, token string, start func(*change) (*run, error)) (id int64, err error) {
	if utf8.RuneCountInString(token) > maxTokenLength {
		return 0, fault.Invalidf("idempotency_token has at most %d characters.", maxTokenLength)
	}
	err = e.change(ctx, func(c *change) error {
		if id, err = c.RunOfToken(jobID, token); err != nil {
			return err
		}
		if id != 0 {
			if _, err = c.load(id); fault.Is(err, fault.NotFound) {
				return fault.Invalidf("Run %d, which the idempotency token started, was deleted.", id)
			}
			return err
		}
		started, err := start(c)
		if err != nil {
			return err
		}
		if id = started.RunId; token == "" {
			return nil
		}
		return c.AddToken(jobID, token, id)
	})
	return id, err
}

// startJob starts a run with the job's present settings, once adjust has completed its record.
func (c *change) startJob(jobID int64, adjust func(*schedulerv1.RunRecord), only []string) (*run, error) {
	stored, err := c.Job(jobID)
	if err != nil {
		return nil, err
	}
	job := stored.Job.Settings
	selected, err := selectTasks(job, only)
	if err != nil {
		return nil, err
	}
	record := &schedulerv1.RunRecord{JobId: jobID, Settings: job, Trigger: schedulerv1.TriggerOneTime, MayQueue: job.Queue.GetEnabled()}
	adjust(record)
	return c.start(record, selected)
}

// selectTasks reads run-now's only, in which +KEY adds what lies upstream and KEY+ what lies downstream.
func selectTasks(job *schedulerv1.JobSettings, only []string) (map[string]bool, error) {
	if len(only) == 0 {
		return nil, nil
	}
	selected := map[string]bool{}
	for _, entry := range only {
		key, upstream := strings.CutPrefix(entry, "+")
		key, downstream := strings.CutSuffix(key, "+")
		if settings.Find(job, key) == nil {
			return nil, fault.Invalidf("only names the task %q, which the job does not have.", key)
		}
		selected[key] = true
		if upstream {
			maps.Copy(selected, settings.Parents(job).Reach(key))
		}
		if downstream {
			maps.Copy(selected, settings.Children(job).Reach(key))
		}
	}
	return selected, nil
}

// changeRun makes a change to the run that has an id, or that has a task's run with that id.
func (e *Engine) changeRun(ctx context.Context, id int64, work func(*run) error) error {
	if err := requireID("run_id", id); err != nil {
		return err
	}
	return e.change(ctx, func(c *change) error {
		r, err := c.load(id)
		if err != nil {
			return err
		}
		return work(r)
	})
}

// CancelRun implements JobService. Given a task's run, it cancels that task alone.
func (e *Engine) CancelRun(ctx context.Context, request *schedulerv1.CancelRunRequest) (*schedulerv1.CancelRunResponse, error) {
	return &schedulerv1.CancelRunResponse{}, e.changeRun(ctx, request.RunId, func(r *run) error {
		if a, isTask := r.find(request.RunId); isTask {
			a.stop(schedulerv1.Canceled, canceledByUser)
			r.change.touch(r)
		} else {
			r.stop(schedulerv1.Canceled, canceledByUser)
		}
		return nil
	})
}

// CancelAllRuns implements JobService.
func (e *Engine) CancelAllRuns(ctx context.Context, request *schedulerv1.CancelAllRunsRequest) (*schedulerv1.CancelAllRunsResponse, error) {
	if request.JobId != 0 || !request.AllQueuedRuns {
		if _, err := e.job(ctx, request.JobId); err != nil {
			return nil, err
		}
	}
	return &schedulerv1.CancelAllRunsResponse{}, e.change(ctx, func(c *change) error {
		return c.eachActive(request.JobId, func(r *run) {
			if !request.AllQueuedRuns || r.Progress().LifeCycle == schedulerv1.Queued {
				r.stop(schedulerv1.Canceled, canceledByUser)
			}
		})
	})
}

// DeleteRun implements JobService.
func (e *Engine) DeleteRun(ctx context.Context, request *schedulerv1.DeleteRunRequest) (*schedulerv1.DeleteRunResponse, error) {
	return &schedulerv1.DeleteRunResponse{}, e.changeRun(ctx, request.RunId, func(r *run) error {
		if err := r.checkIdle(request.RunId, "deleted"); err != nil {
			return err
		}
		return r.change.DeleteRun(r.RunId)
	})
}

// checkIdle refuses the id of a task's run, and a run that has not ended.
func (r *run) checkIdle(id int64, done string) error {
	if id != r.RunId {
		return fault.Invalidf("Run %d is a task's run. Only its job's run, %d, can be %s.", id, r.RunId, done)
	}
	if !r.Progress().Ended() {
		return fault.New(fault.Precondition, "INVALID_STATE", "Run %d is active, so it cannot be %s.", id, done)
	}
	return nil
}
