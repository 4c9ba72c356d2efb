package warehouse

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"google.golang.org/grpc"

	"tarn/internal/delta"
	"tarn/internal/events"
	"tarn/internal/fault"
	"tarn/internal/frames"
	"tarn/internal/lake"
	"tarn/internal/lifecycle"
	"tarn/internal/rpc"
	"tarn/internal/sql/types"
	lifecyclev1 "tarn/proto/tarn/lifecycle/v1"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/warehouse/internal/duck"
	"tarn/services/warehouse/internal/engine"
	"tarn/services/warehouse/internal/statement"
)

var quiet = slog.New(slog.DiscardHandler)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bareDuckDB runs DuckDB's own SQL, whose result must be one BIGINT.
type bareDuckDB struct{ db *duck.DB }

func (e bareDuckDB) NewSession(_, _ string) statement.Session { return e }

func (e bareDuckDB) Login(context.Context, engine.Login) (statement.Session, error) { return e, nil }

func (e bareDuckDB) Execute(ctx context.Context, request engine.Request, sink engine.Sink) (engine.Outcome, error) {
	columns := []types.Field{{Name: "n", Type: types.BigInt}}
	if err := sink.Begin(columns); err != nil {
		return engine.Outcome{}, err
	}
	return engine.Outcome{}, e.db.Query(ctx, request.Text, columns, sink.Write)
}

func (bareDuckDB) Configure(_, _ string) error { return nil }

func (bareDuckDB) Outline() *engine.Outline { return nil }

func (bareDuckDB) Transaction() (open, awaited bool) { return false, false }

func (bareDuckDB) Forget() {}

func (bareDuckDB) Close() {}

func (bareDuckDB) Tables() *delta.Store { return nil }

// fakeMetastore passes on what replicas tell it.
type fakeMetastore struct {
	metastorev1.UnimplementedComputeServiceServer
	metastorev1.UnimplementedHistoryServiceServer
	server                     *grpc.Server
	alive, draining, gone, ran chan string
}

func offer(to chan<- string, text string) {
	select {
	case to <- text:
	default:
	}
}

func (m *fakeMetastore) Heartbeat(_ context.Context, request *metastorev1.HeartbeatRequest) (*metastorev1.HeartbeatResponse, error) {
	offer(m.alive, request.GetReplica().GetBootId())
	if request.GetDraining() {
		offer(m.draining, request.GetReplica().GetBootId())
	}
	return &metastorev1.HeartbeatResponse{Epoch: 1}, nil
}

func (m *fakeMetastore) Deregister(_ context.Context, request *metastorev1.DeregisterRequest) (*metastorev1.DeregisterResponse, error) {
	offer(m.gone, request.GetBootId())
	return &metastorev1.DeregisterResponse{}, nil
}

func (m *fakeMetastore) RecordQueries(_ context.Context, request *metastorev1.RecordQueriesRequest) (*metastorev1.RecordQueriesResponse, error) {
	offer(m.ran, request.GetQueries()[0].GetId())
	return &metastorev1.RecordQueriesResponse{}, nil
}

// cluster is a metastore and the replicas around it, on loopback ports.
type cluster struct {
	t                 *testing.T
	network           *rpc.Network
	lake              *lake.Disk
	stateDir, address string
	metastore         *fakeMetastore
}

func newCluster(t *testing.T) *cluster {
	c := &cluster{t: t, network: rpc.TCP(), lake: must(lake.Open(t.TempDir())), stateDir: t.TempDir(), address: "127.0.0.1:0"}
	t.Cleanup(func() {
		if err := errors.Join(c.network.Close(), c.lake.Close()); err != nil {
			t.Error(err)
		}
	})
	c.startMetastore()
	return c
}

func (c *cluster) serve(server *grpc.Server, address string) string {
	listener := must(c.network.Listen(address))
	go func() { _ = server.Serve(listener) }()
	c.t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func (c *cluster) startMetastore() {
	m := &fakeMetastore{server: rpc.NewServer(quiet), alive: make(chan string, 1), gone: make(chan string, 1), ran: make(chan string, 1)}
	m.draining = make(chan string, 1)
	metastorev1.RegisterComputeServiceServer(m.server, m)
	metastorev1.RegisterHistoryServiceServer(m.server, m)
	c.metastore, c.address = m, c.serve(m.server, c.address)
}

func (c *cluster) startReplica() (*Service, *grpc.ClientConn) {
	cfg := Config{
		StateDir: c.stateDir, Lake: c.lake, Metastore: must(c.network.Dial(c.address)),
		Address: "replica", Events: events.Discard, MemoryLimit: "100MiB", Log: quiet,
	}
	service := must(start(c.t.Context(), cfg, func(_ Config, db *duck.DB, _ *lifecycle.Gate) (sqlEngine, error) { return bareDuckDB{db}, nil }))
	server := rpc.NewServer(quiet)
	service.Register(server)
	return service, must(c.network.Dial(c.serve(server, "127.0.0.1:0")))
}

func (c *cluster) stop(service *Service) {
	if err := service.Close(c.t.Context()); err != nil {
		c.t.Error(err)
	}
}

func (c *cluster) execute(replica *grpc.ClientConn, text string, waitMs int64) *warehousev1.Statement {
	request := &warehousev1.ExecuteRequest{Epoch: 1, Text: text, WaitMs: waitMs}
	return must(warehousev1.NewStatementServiceClient(replica).Execute(c.t.Context(), request)).GetStatement()
}

func TestAReplicaStaysRegisteredThroughAMetastoreRestart(t *testing.T) {
	c := newCluster(t)
	service, replica := c.startReplica()
	if len(c.metastore.alive) == 0 {
		t.Fatal("the replica was ready before it registered")
	}
	bootID := <-c.metastore.alive
	c.metastore.server.Stop()
	ran := c.execute(replica, "FROM range(1)", 60_000)
	c.startMetastore()
	if again, recorded := <-c.metastore.alive, <-c.metastore.ran; again != bootID || recorded != ran.GetId() {
		t.Errorf("the new metastore heard of the replica %s and the statement %s", again, recorded)
	}
	c.stop(service)
	if gone := <-c.metastore.gone; gone != bootID {
		t.Errorf("%s deregistered", gone)
	}
}

func TestAResultLargerThanDuckDBsMemoryIsReadInChunks(t *testing.T) {
	const count = 16_000_000
	c := newCluster(t)
	service, replica := c.startReplica()
	defer c.stop(service)
	ran := c.execute(replica, "FROM range(16000000)", 120_000)
	next := int64(0)
	for index := range ran.GetResult().GetChunks() {
		stream := must(warehousev1.NewStatementServiceClient(replica).ReadChunk(t.Context(), &warehousev1.ReadChunkRequest{Id: ran.GetId(), Index: int32(index)}))
		batches := must(ipc.NewReader(frames.NewReader(func() ([]byte, error) {
			reply, err := stream.Recv()
			return reply.GetFrame(), err
		})))
		for batches.Next() {
			for _, n := range batches.RecordBatch().Column(0).(*array.Int64).Int64Values() {
				if n != next {
					t.Fatalf("row %d is %d", next, n)
				}
				next++
			}
		}
	}
	if next != count {
		t.Errorf("read %d rows; %v", next, ran.GetFailure())
	}
}

func TestResetStopsAndForgetsStatements(t *testing.T) {
	c := newCluster(t)
	service, replica := c.startReplica()
	defer c.stop(service)
	slow := c.execute(replica, "SELECT count(*) FROM range(1000000000000) r(i) WHERE i % 7 = 1", 0)
	control := lifecyclev1.NewLifecycleServiceClient(replica)
	must(control.Quiesce(t.Context(), &lifecyclev1.QuiesceRequest{}))
	must(control.Reset(t.Context(), &lifecyclev1.ResetRequest{}))
	must(control.Resume(t.Context(), &lifecyclev1.ResumeRequest{}))
	_, err := warehousev1.NewStatementServiceClient(replica).GetStatement(t.Context(), &warehousev1.GetStatementRequest{Id: slow.GetId()})
	if !fault.Is(err, fault.NotFound) || service.statements.Load() != 0 {
		t.Errorf("%d statements run, and asking gives %v", service.statements.Load(), err)
	}
}

func TestOnlyTheFoldersOfLiveReplicasAreKept(t *testing.T) {
	c := newCluster(t)
	parent := filepath.Join(c.stateDir, "replicas")
	if err := os.MkdirAll(filepath.Join(parent, "deadbeef", "duckdb"), 0o700); err != nil {
		t.Fatal(err)
	}
	first, _ := c.startReplica()
	second, _ := c.startReplica()
	if folders := must(os.ReadDir(parent)); len(folders) != 2 {
		t.Errorf("two replicas have %v", folders)
	}
	c.stop(first)
	c.stop(second)
	if folders := must(os.ReadDir(parent)); len(folders) != 0 {
		t.Errorf("%v is left", folders)
	}
}

func TestARetiredReplicaAsksForNoMoreWorkAndKeepsItsLease(t *testing.T) {
	c := newCluster(t)
	service, _ := c.startReplica()
	defer c.stop(service)
	service.Retire(t.Context())
	if len(c.metastore.draining) != 1 || len(c.metastore.gone) != 0 {
		t.Errorf("%d replicas drain, and %d are gone", len(c.metastore.draining), len(c.metastore.gone))
	}
}
