package replicas

import (
	"context"
	"hash/crc32"

	"google.golang.org/grpc"

	"tarn/internal/fault"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
)

// OfSession gives the replica that a session's id names, and the instance's epoch.
// If that replica is gone, the error is warehousev1.SessionNotFound.
func (r *Router) OfSession(ctx context.Context, id string) (Client, int64, error) {
	found, err := r.locate(ctx, id)
	if err != nil {
		return nil, 0, err
	}
	return warehousev1.NewStatementServiceClient(found.connection), found.epoch, nil
}

func (r *Router) locate(ctx context.Context, session string) (place, error) {
	bootID, ok := warehousev1.Owner(session)
	if !ok {
		return place{}, warehousev1.SessionNotFound(session)
	}
	found, err := r.compute.FindReplica(ctx, &metastorev1.FindReplicaRequest{BootId: bootID})
	if fault.Is(err, fault.NotFound) {
		return place{}, warehousev1.SessionNotFound(session)
	} else if err != nil {
		return place{}, err
	}
	connection, err := r.dialer.Dial(found.GetReplica().GetAddress())
	return place{connection, found.GetEpoch()}, err
}

// Any gives a replica for a call that runs no statement, and so starts no SQL warehouse.
func (r *Router) Any(ctx context.Context) (Client, int64, error) { return r.For(ctx, "") }

// For gives the replica that a key falls to, so that work which has no SQL warehouse is spread over all of them.
// A key keeps its replica for as long as the same ones run. The empty key falls to the first.
func (r *Router) For(ctx context.Context, key string) (Client, int64, error) {
	connection, epoch, err := r.connectionFor(ctx, key)
	if err != nil {
		return nil, 0, err
	}
	return warehousev1.NewStatementServiceClient(connection), epoch, nil
}

// IcebergFor is For for a call of the Iceberg catalog.
func (r *Router) IcebergFor(ctx context.Context, key string) (warehousev1.IcebergServiceClient, error) {
	connection, _, err := r.connectionFor(ctx, key)
	if err != nil {
		return nil, err
	}
	return warehousev1.NewIcebergServiceClient(connection), nil
}

func (r *Router) connectionFor(ctx context.Context, key string) (*grpc.ClientConn, int64, error) {
	listed, err := r.compute.ListReplicas(ctx, &metastorev1.ListReplicasRequest{})
	if err != nil {
		return nil, 0, err
	}
	live, first := listed.GetReplicas(), int(crc32.ChecksumIEEE([]byte(key))>>1)
	for i := range live {
		address := live[(first+i)%len(live)].GetAddress()
		if connection, err := r.dialer.Dial(address); err == nil && connects(ctx, connection) {
			return connection, listed.GetEpoch(), nil
		}
	}
	return nil, 0, fault.New(fault.Unavailable, "", "No warehouse process answers.")
}
