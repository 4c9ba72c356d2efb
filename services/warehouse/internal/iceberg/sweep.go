package iceberg

import (
	"context"
	"time"

	"tarn/services/warehouse/internal/iceberg/view"
)

// StartSweeping deletes the cache's unused files, soon after the start and then every hour, until stop returns.
func (s *Server) StartSweeping() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for wait := time.Minute; ; wait = time.Hour {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
				s.sweep(ctx)
			}
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}

func (s *Server) sweep(ctx context.Context) {
	leave, err := s.cfg.Gate.EnterForBookkeeping(ctx)
	if err != nil {
		return
	}
	defer leave()
	if err := view.Sweep(s.cfg.Lake, time.Now()); err != nil {
		s.cfg.Log.Warn("cannot sweep the Iceberg cache", "error", err)
	}
}
