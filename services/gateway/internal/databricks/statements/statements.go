// Package statements serves the Statement Execution API.
//
// It remembers nothing. A statement's id names the replica that holds it, and
// the replica keeps the format and disposition that were asked for, and the key
// that signs the links to the result.
package statements

import (
	"context"
	"strconv"

	"github.com/gin-gonic/gin"

	"tarn/internal/fault"
	"tarn/internal/replicas"
	"tarn/internal/rpc"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/databricks/rest"
)

const (
	apiPath      = "/api/2.0/sql/statements"
	downloadPath = "/_tarn/results"
	// extrasPath has what Tarn can do with a result beyond Databricks' API.
	extrasPath = "/_tarn/statements"
	// repeatedID is the parameter in which drivers repeat the id that is in the path.
	repeatedID = "statement_id"
)

type api struct{ replicas *replicas.Router }

// Register adds the routes.
func Register(r gin.IRouter, compute metastorev1.ComputeServiceClient, dialer rpc.Dialer) {
	a := api{replicas.NewRouter(compute, dialer)}
	r.POST(apiPath, rest.Route(a.execute))
	r.GET(apiPath+"/:id", rest.Route(a.get, repeatedID))
	r.GET(apiPath+"/:id/status", rest.Route(a.status, repeatedID))
	r.DELETE(apiPath+"/:id", rest.Route(a.close, repeatedID))
	r.POST(apiPath+"/:id/cancel", rest.Route(a.cancel))
	r.GET(apiPath+"/:id/result/chunks/:index", rest.Route(a.chunk, repeatedID, "chunk_index", "row_offset"))
	r.GET(downloadPath+"/:id/:index", rest.Handle(a.download))
	r.POST(extrasPath+"/:id/refine", rest.Route(a.refine))
	r.GET(extrasPath+"/:id/download", rest.Route(a.save, "format", "name"))
}

func (a api) execute(c *gin.Context) (any, error) {
	var body executeBody
	if err := rest.Decode(c, &body); err != nil {
		return nil, err
	}
	request, err := body.translate()
	if err != nil {
		return nil, err
	}
	ctx := c.Request.Context()
	replica, epoch, err := a.replicaFor(ctx, request)
	if err != nil {
		return nil, err
	}
	request.Epoch, request.Origin = epoch, rest.Origin(c.Request)
	reply, err := replica.Execute(ctx, request)
	if fault.Is(err, fault.Unavailable) {
		return nil, fault.New(fault.Unavailable, "", "The warehouse stopped before it answered, so the statement may or may not have run: %s", fault.From(err).Message)
	} else if err != nil {
		return nil, err
	}
	return nil, sendStatement(c, replica, reply.GetStatement())
}

func (a api) replicaFor(ctx context.Context, request *warehousev1.ExecuteRequest) (replicas.Client, int64, error) {
	if id := request.GetSessionId(); id != "" {
		return a.replicas.OfSession(ctx, id)
	}
	return a.replicas.Pick(ctx, request.GetWarehouseId())
}

func (a api) get(c *gin.Context) (any, error) {
	replica, statement, err := a.fetch(c)
	if err != nil {
		return nil, err
	}
	return nil, sendStatement(c, replica, statement)
}

// status is how JDBC keeps a result alive without fetching it.
func (a api) status(c *gin.Context) (any, error) {
	_, statement, err := a.fetch(c)
	return statusOf(statement), err
}

func (a api) cancel(c *gin.Context) (any, error) {
	var body struct {
		// Some clients repeat the id that is in the path.
		StatementID string `json:"statement_id"`
		// JDBC's driver spells it so.
		CamelCaseID string `json:"statementId"`
	}
	if err := rest.Decode(c, &body); err != nil {
		return nil, err
	}
	return nil, a.askOwner(c, func(ctx context.Context, replica replicas.Client, id string) error {
		_, err := replica.CancelStatement(ctx, &warehousev1.CancelStatementRequest{Id: id})
		return err
	})
}

func (a api) close(c *gin.Context) (any, error) {
	return nil, a.askOwner(c, func(ctx context.Context, replica replicas.Client, id string) error {
		_, err := replica.CloseStatement(ctx, &warehousev1.CloseStatementRequest{Id: id})
		return err
	})
}

func (a api) chunk(c *gin.Context) (any, error) {
	replica, statement, err := a.fetch(c)
	if err != nil {
		return nil, err
	}
	found, index, err := findChunk(c, replica, statement)
	if err != nil {
		return nil, err
	}
	out := newResponse(c, jsonType)
	if err := found.writeData(out, index); err != nil {
		return nil, err
	}
	return nil, out.finish()
}

// fetch gets the statement that the path names.
func (a api) fetch(c *gin.Context) (owner replicas.Client, statement *warehousev1.Statement, err error) {
	err = a.askOwner(c, func(ctx context.Context, replica replicas.Client, id string) error {
		reply, err := replica.GetStatement(ctx, &warehousev1.GetStatementRequest{Id: id})
		owner, statement = replica, reply.GetStatement()
		return err
	})
	return owner, statement, err
}

// askOwner makes a call to the replica that holds the statement which the path names.
func (a api) askOwner(c *gin.Context, call func(ctx context.Context, replica replicas.Client, id string) error) error {
	ctx, id := c.Request.Context(), c.Param("id")
	bootID, ok := warehousev1.Owner(id)
	if !ok {
		return fault.New(fault.NotFound, "", "The statement %q was not found: a statement's id is a UUID.", id)
	}
	replica, err := a.replicas.Find(ctx, bootID)
	if fault.Is(err, fault.NotFound) {
		return fault.New(fault.NotFound, "", "The statement %s was not found. If it existed, the warehouse process that ran it has stopped, and its result is gone.", id)
	} else if err != nil {
		return err
	}
	if err = call(ctx, replica, id); fault.Is(err, fault.Unavailable) {
		return fault.New(fault.Unavailable, "", "The warehouse process that ran the statement %s does not answer: %s", id, fault.From(err).Message)
	}
	return err
}

func needResult(statement *warehousev1.Statement) error {
	if statement.GetState() == warehousev1.State_STATE_SUCCEEDED {
		return nil
	}
	return fault.New(fault.Precondition, "BAD_REQUEST", "The statement %s is %s, so it has no result to fetch.", statement.GetId(), stateName(statement))
}

// findChunk gives a statement's result, and the index of the chunk that the path names.
func findChunk(c *gin.Context, replica replicas.Client, statement *warehousev1.Statement) (*result, int, error) {
	index, err := strconv.Atoi(c.Param("index"))
	if err != nil {
		return nil, 0, fault.Invalidf("The chunk_index must be a whole number, not %q.", c.Param("index"))
	}
	if err := needResult(statement); err != nil {
		return nil, 0, err
	}
	if count := len(statement.GetResult().GetChunks()); index < 0 || index >= count {
		return nil, 0, fault.Invalidf("The chunk_index %d is out of range: the result has %d chunks.", index, count)
	}
	found, err := newResult(c.Request, replica, statement)
	return found, index, err
}
