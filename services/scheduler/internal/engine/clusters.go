package engine

import (
	"context"
	"fmt"
	"slices"

	schedulerv1 "tarn/proto/tarn/scheduler/v1"
	"tarn/services/scheduler/internal/clusters"
	"tarn/services/scheduler/internal/settings"
	"tarn/services/scheduler/internal/store"
	"tarn/services/scheduler/internal/task"
)

const maxClustersPerPage = 100

// CreateCluster implements ClusterService.
func (e *Engine) CreateCluster(ctx context.Context, request *schedulerv1.CreateClusterRequest) (*schedulerv1.CreateClusterResponse, error) {
	reply := &schedulerv1.CreateClusterResponse{}
	return reply, e.change(ctx, func(c *change) error {
		cluster, err := clusters.Create(request.Spec, c.now)
		if err != nil {
			return err
		}
		reply.ClusterId = cluster.ClusterId
		return c.saveCluster(cluster)
	})
}

// GetCluster implements ClusterService.
func (e *Engine) GetCluster(ctx context.Context, request *schedulerv1.GetClusterRequest) (*schedulerv1.GetClusterResponse, error) {
	cluster, err := e.cluster(ctx, request.ClusterId)
	return &schedulerv1.GetClusterResponse{Cluster: cluster}, err
}

func (e *Engine) cluster(ctx context.Context, id string) (*schedulerv1.Cluster, error) {
	return read(ctx, e, func(tx store.Tx) (*schedulerv1.Cluster, error) { return tx.Cluster(id) })
}

// ListClusters implements ClusterService.
func (e *Engine) ListClusters(ctx context.Context, request *schedulerv1.ListClustersRequest) (*schedulerv1.ListClustersResponse, error) {
	page, err := pageOf(request.PageSize, maxClustersPerPage, 0, request.PageToken)
	if err != nil {
		return nil, err
	}
	return read(ctx, e, func(tx store.Tx) (*schedulerv1.ListClustersResponse, error) {
		found, listing, err := tx.Clusters(page)
		return &schedulerv1.ListClustersResponse{Clusters: found, NextPageToken: listing.Next, PrevPageToken: listing.Previous}, err
	})
}

// ChangeCluster implements ClusterService.
func (e *Engine) ChangeCluster(ctx context.Context, request *schedulerv1.ChangeClusterRequest) (*schedulerv1.ChangeClusterResponse, error) {
	return &schedulerv1.ChangeClusterResponse{}, e.change(ctx, func(c *change) error {
		cluster, err := c.Cluster(request.ClusterId)
		if err != nil {
			return err
		}
		machine := clusters.Machine{Cluster: cluster, Now: c.now}
		if err := machine.Apply(request); err != nil {
			return err
		}
		if machine.Interrupted != "" {
			cause := fmt.Errorf("Cluster %s was %s while the task was running.", cluster.ClusterId, machine.Interrupted)
			c.afterCommit(func() { e.interruptCluster(cluster.ClusterId, cause) })
		}
		if request.GetRemove() != nil {
			return c.DeleteCluster(cluster.ClusterId)
		}
		return c.saveCluster(cluster)
	})
}

// saveCluster refuses a cluster on which no notebook could run.
func (c *change) saveCluster(cluster *schedulerv1.Cluster) error {
	if checker, ok := c.engine.cfg.Spark.(task.Checker); ok {
		probe := &task.Task{Settings: &schedulerv1.Task{NotebookTask: &schedulerv1.NotebookTask{NotebookPath: "/"}}}
		equip(probe, cluster)
		if err := checker.Check(probe); err != nil {
			return err
		}
	}
	return c.PutCluster(cluster)
}

// existingClusterOf gives the id of the all-purpose cluster on which a task runs, or "".
func existingClusterOf(spec *schedulerv1.Task) string {
	if !settings.NeedsCompute(spec) {
		return ""
	}
	return spec.ExistingClusterId
}

func (e *Engine) checkExistingCluster(ctx context.Context, spec *schedulerv1.Task) (err error) {
	if spec.ExistingClusterId != "" {
		_, err = e.cluster(ctx, spec.ExistingClusterId)
	}
	return err
}

// attach gives work what its existing cluster has, and starts that cluster if it is terminated.
func (c *change) attach(work *task.Task) error {
	cluster, err := c.Cluster(work.Settings.ExistingClusterId)
	if err != nil {
		return err
	}
	equip(work, cluster)
	if machine := (clusters.Machine{Cluster: cluster, Now: c.now}); machine.Wake() {
		return c.PutCluster(cluster)
	}
	return nil
}

func equip(work *task.Task, cluster *schedulerv1.Cluster) {
	work.Cluster = cluster.Spec
	work.Settings.Libraries = slices.Concat(clusters.Libraries(cluster), work.Settings.Libraries)
}

// interruptCluster fails the attempts that are under way on a cluster. The caller holds e.mu.
func (e *Engine) interruptCluster(id string, cause error) {
	for _, running := range e.executions {
		if running.clusterID == id {
			running.cancel(cause)
		}
	}
}
