package replicas

import (
	"context"
	"time"

	warehousev1 "tarn/proto/tarn/warehouse/v1"
)

const closeLimit = 5 * time.Second

// SnowflakeSession is a session in which a service runs statements of its own.
type SnowflakeSession struct {
	replica Client
	epoch   int64
	id      string
}

// LogIn opens one on the replica that a key falls to. The caller must close it.
func (r *Router) LogIn(ctx context.Context, key string, login *warehousev1.Login) (*SnowflakeSession, error) {
	replica, epoch, err := r.For(ctx, key)
	if err != nil {
		return nil, err
	}
	opened, err := replica.OpenSession(ctx, &warehousev1.OpenSessionRequest{Epoch: epoch, Dialect: warehousev1.Dialect_DIALECT_SNOWFLAKE, Login: login})
	if err != nil {
		return nil, err
	}
	return &SnowflakeSession{replica, epoch, opened.GetId()}, nil
}

// Run waits for a statement to end, and cancels one that outlasts the limit. A statement that fails is no error.
func (s *SnowflakeSession) Run(ctx context.Context, text string, limit time.Duration) (*warehousev1.Statement, error) {
	reply, err := s.replica.Execute(ctx, &warehousev1.ExecuteRequest{
		Epoch: s.epoch, SessionId: s.id, Text: text, WaitMs: limit.Milliseconds(), CancelAfterWait: true,
	})
	return reply.GetStatement(), err
}

// Close ends the session, even if ctx has ended.
func (s *SnowflakeSession) Close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeLimit)
	defer cancel()
	_, _ = s.replica.CloseSession(ctx, &warehousev1.CloseSessionRequest{Id: s.id}) // An idle session ends by itself.
}
