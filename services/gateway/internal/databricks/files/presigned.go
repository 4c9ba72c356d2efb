package files

import (
	"context"
	"net/http"

	"github.com/gin-gonic/gin"

	"tarn/internal/fault"
	"tarn/internal/presigned"
	"tarn/internal/replicas"
	storagev1 "tarn/proto/tarn/storage/v1"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/databricks/rest"
)

// signedAPI stands in for the cloud's storage, to which the statements PUT, GET and REMOVE send a driver.
type signedAPI struct {
	api
	replicas *replicas.Router
}

// RegisterPresigned adds the route of those statements' links.
func RegisterPresigned(r gin.IRouter, storage storagev1.FileServiceClient, router *replicas.Router) {
	a := signedAPI{api{storage}, router}
	r.Match([]string{http.MethodPut, http.MethodGet, http.MethodDelete}, presigned.Route+"/:id", rest.Handle(a.follow))
}

func (a signedAPI) follow(c *gin.Context) (any, error) {
	key, err := a.keyOf(c.Request.Context(), c.Param("id"))
	if fault.Is(err, fault.NotFound) {
		return nil, fault.New(fault.Denied, "", "The warehouse no longer knows the statement that gave this link. Run it again to get a new one.")
	} else if err != nil {
		return nil, err
	}
	allowed, err := presigned.Check(c.Request.Method, c.Request.URL.Query(), key)
	if err != nil {
		return nil, err
	}
	switch allowed.Method {
	case http.MethodPut:
		return a.store(c, &storagev1.Target{Path: allowed.Path, Overwrite: allowed.Overwrite})
	case http.MethodGet:
		return a.serve(c, allowed.Path, parseRange(c.GetHeader("Range")))
	}
	return a.remove(c, allowed.Path, storagev1.DeleteScope_DELETE_SCOPE_FILE)
}

func (a signedAPI) keyOf(ctx context.Context, statementID string) ([]byte, error) {
	bootID, ok := warehousev1.Owner(statementID)
	if !ok {
		return nil, fault.New(fault.NotFound, "", "No statement has the id %q.", statementID)
	}
	replica, err := a.replicas.Find(ctx, bootID)
	if err != nil {
		return nil, err
	}
	reply, err := replica.GetStatement(ctx, &warehousev1.GetStatementRequest{Id: statementID})
	return reply.GetStatement().GetSecret(), err
}
