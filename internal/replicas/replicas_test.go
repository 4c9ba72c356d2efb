package replicas

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"

	"tarn/internal/fault"
	"tarn/internal/rpc"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
)

// routes gives its addresses in turn.
type routes struct {
	metastorev1.ComputeServiceClient
	addresses []string
}

func (r *routes) Route(context.Context, *metastorev1.RouteRequest, ...grpc.CallOption) (*metastorev1.RouteResponse, error) {
	next := r.addresses[0]
	r.addresses = r.addresses[1:]
	return &metastorev1.RouteResponse{Replica: &metastorev1.Replica{Address: next}, Epoch: 7}, nil
}

func TestPickPassesOverADeadReplica(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network, server := rpc.InMemory(), rpc.NewServer(slog.New(slog.DiscardHandler))
		listener, err := network.Listen("alive")
		if err != nil {
			t.Fatal(err)
		}
		go func() { _ = server.Serve(listener) }()
		defer server.Stop()
		defer func() { _ = network.Close() }()
		router := NewRouter(&routes{addresses: []string{"dead", "alive", "dead", "dead", "dead"}}, network)

		replica, epoch, err := router.Pick(t.Context(), "w")
		if err != nil || epoch != 7 {
			t.Fatal(epoch, err)
		}
		if _, err := replica.GetStatement(t.Context(), &warehousev1.GetStatementRequest{}); !fault.Is(err, fault.Unimplemented) {
			t.Errorf("the call did not reach the server that is alive: %v", err)
		}
		if _, _, err := router.Pick(t.Context(), "w"); !fault.Is(err, fault.Unavailable) || !strings.Contains(err.Error(), "was not run") {
			t.Errorf("with none alive: %v", err)
		}
	})
}

// finder raises the epoch each time that it is asked.
type finder struct {
	metastorev1.ComputeServiceClient
	asked int64
}

func (f *finder) FindReplica(context.Context, *metastorev1.FindReplicaRequest, ...grpc.CallOption) (*metastorev1.FindReplicaResponse, error) {
	f.asked++
	return &metastorev1.FindReplicaResponse{Replica: &metastorev1.Replica{Address: "replica"}, Epoch: f.asked}, nil
}

func TestABusySessionIsRememberedBrieflyAndOnlyWhileItsReplicaAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network, server := rpc.InMemory(), rpc.NewServer(slog.New(slog.DiscardHandler))
		listener, err := network.Listen("replica")
		if err != nil {
			t.Fatal(err)
		}
		go func() { _ = server.Serve(listener) }()
		defer func() { _ = network.Close() }()
		router, session := NewRouter(&finder{}, network), warehousev1.NewID("0123abcd")
		expect := func(when, id string, want int64) {
			replica, epoch, err := router.OfBusySession(t.Context(), id)
			if err != nil || epoch != want {
				t.Fatalf("%s: got the epoch %d, %v", when, epoch, err)
			}
			_, _ = replica.GetStatement(t.Context(), &warehousev1.GetStatementRequest{})
		}
		expect("at first", session, 1)
		expect("at once", session, 1)
		expect("for another session", warehousev1.NewID("0123abcd"), 2)
		time.Sleep(2 * recentTime)
		expect("later", session, 3)
		server.Stop()
		synctest.Wait()
		expect("once the replica has stopped", session, 4)
	})
}
