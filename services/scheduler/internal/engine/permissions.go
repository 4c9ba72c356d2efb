package engine

import (
	"context"

	schedulerv1 "tarn/proto/tarn/scheduler/v1"
	"tarn/services/scheduler/internal/access"
	"tarn/services/scheduler/internal/store"
)

// GetJobPermissions implements JobService.
func (e *Engine) GetJobPermissions(ctx context.Context, request *schedulerv1.GetJobPermissionsRequest) (*schedulerv1.GetJobPermissionsResponse, error) {
	found, err := read(ctx, e, func(tx store.Tx) (*schedulerv1.AccessList, error) { return permissionsOf(tx, request.JobId) })
	return &schedulerv1.GetJobPermissionsResponse{Access: found}, err
}

// ChangeJobPermissions implements JobService.
func (e *Engine) ChangeJobPermissions(ctx context.Context, request *schedulerv1.ChangeJobPermissionsRequest) (*schedulerv1.ChangeJobPermissionsResponse, error) {
	reply := &schedulerv1.ChangeJobPermissionsResponse{}
	return reply, e.change(ctx, func(c *change) error {
		kept, err := permissionsOf(c.Tx, request.JobId)
		if err != nil {
			return err
		}
		if request.Replace {
			kept = nil
		}
		if reply.Access, err = access.Merge(kept, request.Access); err != nil {
			return err
		}
		if submitted, err := c.load(request.JobId); err == nil {
			c.touch(submitted)
			submitted.Access = reply.Access
			return nil
		}
		return c.PutPermissions(request.JobId, reply.Access)
	})
}

// permissionsOf also takes the id of a submitted run, which is shown as its job's.
func permissionsOf(tx store.Tx, jobID int64) (*schedulerv1.AccessList, error) {
	if record, err := tx.Run(jobID); err == nil && record.JobId == 0 && record.RunId == jobID {
		return access.Initial(record.Access)
	}
	if _, err := tx.Job(jobID); err != nil {
		return nil, err
	}
	stored, err := tx.Permissions(jobID)
	if err != nil {
		return nil, err
	}
	return access.Initial(stored)
}
