// Package sessions serves the sessions of the Statement Execution API.
//
// It remembers nothing: a session's id names the replica that holds it.
package sessions

import (
	"cmp"

	"github.com/gin-gonic/gin"

	"tarn/internal/fault"
	"tarn/internal/replicas"
	"tarn/internal/rpc"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/databricks/rest"
)

const apiPath = "/api/2.0/sql/sessions"

type api struct{ replicas *replicas.Router }

// Register adds the routes. Databricks has none that describes a session, so that one is Tarn's own.
func Register(r gin.IRouter, compute metastorev1.ComputeServiceClient, dialer rpc.Dialer) {
	a := api{replicas.NewRouter(compute, dialer)}
	r.POST(apiPath, rest.Route(a.open))
	r.POST("/api/2.0/sql/warehouses/:id/sessions", rest.Route(a.open))
	r.DELETE(apiPath+"/:id", rest.Route(a.close, "warehouse_id", "session_id"))
	r.GET("/_tarn/sql/sessions/:id", rest.Route(a.describe))
}

type openBody struct {
	WarehouseID string            `json:"warehouse_id"`
	Catalog     string            `json:"catalog"`
	Schema      string            `json:"schema"`
	Settings    map[string]string `json:"session_confs"`
	// ExecutionMode is JDBC's wish for speed, which every session has.
	ExecutionMode string `json:"execution_mode"`
	// Dialect is Tarn's own.
	Dialect string `json:"dialect"`
}

func (a api) open(c *gin.Context) (any, error) {
	var body openBody
	if err := rest.Decode(c, &body); err != nil {
		return nil, err
	}
	if body.WarehouseID = cmp.Or(c.Param("id"), body.WarehouseID); body.WarehouseID == "" {
		return nil, fault.Invalidf("The warehouse_id field is required.")
	}
	dialect, err := warehousev1.ParseDialect(body.Dialect)
	if err != nil {
		return nil, err
	}
	ctx := c.Request.Context()
	replica, epoch, err := a.replicas.Pick(ctx, body.WarehouseID)
	if err != nil {
		return nil, err
	}
	reply, err := replica.OpenSession(ctx, &warehousev1.OpenSessionRequest{
		Epoch: epoch, WarehouseId: body.WarehouseID, Catalog: body.Catalog, Schema: body.Schema, Settings: body.Settings, Dialect: dialect,
	})
	return gin.H{"session_id": reply.GetId()}, err
}

// close succeeds for a session that has ended, so that a client can tidy up after a restart.
func (a api) close(c *gin.Context) (any, error) {
	ctx, id := c.Request.Context(), c.Param("id")
	replica, _, err := a.replicas.OfSession(ctx, id)
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	_, err = replica.CloseSession(ctx, &warehousev1.CloseSessionRequest{Id: id})
	return nil, err
}

type description struct {
	SessionID   string                         `json:"session_id"`
	WarehouseID string                         `json:"warehouse_id"`
	Dialect     string                         `json:"dialect"`
	Catalog     string                         `json:"catalog"`
	Schema      string                         `json:"schema"`
	Temporaries []*warehousev1.TemporaryObject `json:"temporary_objects,omitempty"`
}

func (a api) describe(c *gin.Context) (any, error) {
	ctx, id := c.Request.Context(), c.Param("id")
	replica, epoch, err := a.replicas.OfSession(ctx, id)
	if err != nil {
		return nil, err
	}
	found, err := replica.GetSession(ctx, &warehousev1.GetSessionRequest{Epoch: epoch, Id: id})
	return description{
		SessionID: id, WarehouseID: found.GetWarehouseId(), Dialect: found.GetDialect().Name(),
		Catalog: found.GetCatalog(), Schema: found.GetSchema(), Temporaries: found.GetTemporaryObjects(),
	}, err
}
