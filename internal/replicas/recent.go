package replicas

import (
	"context"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"

	warehousev1 "tarn/proto/tarn/warehouse/v1"
)

// recentTime is the longest that the metastore's word on a session is taken again.
const recentTime = time.Second

// place is where a session is.
type place struct {
	connection *grpc.ClientConn
	epoch      int64
}

// recentPlaces has the sessions that were found since a moment ago.
type recentPlaces struct {
	mu        sync.Mutex
	since     time.Time
	bySession map[string]place
}

func (r *recentPlaces) get(session string) (place, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.since) > recentTime {
		r.since, r.bySession = time.Now(), map[string]place{}
	}
	found, ok := r.bySession[session]
	return found, ok
}

// put follows a get.
func (r *recentPlaces) put(session string, found place) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bySession[session] = found
}

// OfBusySession is OfSession, but spares statements that come in quick succession the call to the metastore.
// That is safe because a session never moves, and its replica ends it at a reset.
func (r *Router) OfBusySession(ctx context.Context, id string) (_ Client, _ int64, err error) {
	found, ok := r.recent.get(id)
	if !ok || found.connection.GetState() != connectivity.Ready {
		if found, err = r.locate(ctx, id); err != nil {
			return nil, 0, err
		}
		r.recent.put(id, found)
	}
	return warehousev1.NewStatementServiceClient(found.connection), found.epoch, nil
}
