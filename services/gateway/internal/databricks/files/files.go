// Package files serves Databricks' Files API, /api/2.0/fs, for the files of volumes.
package files

import (
	"context"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"tarn/internal/fault"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/gateway/internal/databricks/rest"
	"tarn/services/gateway/internal/databricks/transfer"
)

const (
	filesRoute       = "/api/2.0/fs/files"
	directoriesRoute = "/api/2.0/fs/directories"

	maxBody = 5 << 30
)

type api struct {
	storage storagev1.FileServiceClient
}

// Register adds the routes.
func Register(r gin.IRouter, storage storagev1.FileServiceClient) {
	a := api{storage}
	r.GET(filesRoute+"/*path", onPath(a.download))
	r.HEAD(filesRoute+"/*path", onPath(a.download))
	r.PUT(filesRoute+"/*path", onPath(a.put))
	r.POST(filesRoute+"/*path", onPath(a.act))
	r.DELETE(filesRoute+"/*path", onPath(a.deleteFile))

	r.GET(directoriesRoute+"/*path", onPath(a.list))
	r.HEAD(directoriesRoute+"/*path", onPath(a.checkDirectory))
	r.PUT(directoriesRoute+"/*path", onPath(a.makeDirectory))
	r.DELETE(directoriesRoute+"/*path", onPath(a.deleteDirectory))

	r.GET("/api/2.0/fs/endpoints", rest.Handle(listEndpoints))
	r.POST("/api/2.0/fs/create-download-url", rest.Handle(a.createDownloadURL))
	r.POST("/api/2.0/fs/create-upload-part-urls", rest.Handle(createPartURLs))
	r.POST("/api/2.0/fs/create-abort-upload-url", rest.Handle(createAbortURL))
}

// onPath adapts the handler of a route that ends in a volume's path.
func onPath(handler func(c *gin.Context, path string) (any, error)) gin.HandlerFunc {
	return rest.Handle(func(c *gin.Context) (any, error) {
		path := c.Param("path")
		if err := checkPath(path); err != nil {
			return nil, err
		}
		return handler(c, path)
	})
}

// checkPath keeps this API to volumes. The storage service checks the rest of the path.
func checkPath(path string) error {
	if first, _, _ := strings.Cut(strings.TrimLeft(path, "/"), "/"); first != "Volumes" || path[0] != '/' {
		return fault.Invalidf("Invalid path %q: it must start with /Volumes/CATALOG/SCHEMA/VOLUME.", path)
	}
	return nil
}

func (a api) put(c *gin.Context, path string) (any, error) {
	if _, isPart := c.GetQuery("session_token"); isPart {
		if err := limitBody(c); err != nil {
			return nil, err
		}
		return a.uploadPart(c, path)
	}
	if err := rest.AllowQuery(c, "overwrite"); err != nil {
		return nil, err
	}
	target, err := targetOf(c, path)
	if err != nil {
		return nil, err
	}
	return a.store(c, target)
}

func limitBody(c *gin.Context) error {
	if c.Request.ContentLength > maxBody {
		return transfer.TooLong(maxBody)
	}
	c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, maxBody)
	return nil
}

// store writes the request's body to a file.
func (a api) store(c *gin.Context, target *storagev1.Target) (any, error) {
	if err := limitBody(c); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(c.Request.Context())
	defer cancel()
	stream, err := a.storage.Write(ctx)
	if err != nil {
		return nil, err
	}
	upload := transfer.Upload[storagev1.WriteRequest, storagev1.WriteResponse]{
		Stream: stream,
		Frame:  func(data []byte) *storagev1.WriteRequest { return &storagev1.WriteRequest{Data: data} },
	}
	if err := upload.Send(&storagev1.WriteRequest{Target: target}); err != nil {
		return nil, err
	}
	if err := upload.Copy(c.Request.Body); err != nil {
		return nil, err
	}
	if _, err := upload.Finish(); err != nil {
		return nil, err
	}
	return transfer.Reply(c, http.StatusNoContent)
}

// targetOf reads where an upload goes. In this API it overwrites unless told not to.
func targetOf(c *gin.Context, path string) (*storagev1.Target, error) {
	if strings.HasSuffix(path, "/") {
		return nil, fault.Invalidf("Invalid path %q: a file's path must not end with a slash.", path)
	}
	overwrite, err := rest.QueryBool(c, "overwrite")
	return &storagev1.Target{Path: path, Overwrite: overwrite || c.Query("overwrite") == ""}, err
}

func (a api) deleteFile(c *gin.Context, path string) (any, error) {
	if c.Query("action") == abortAction {
		return a.abortUpload(c, path)
	}
	return a.delete(c, path, storagev1.DeleteScope_DELETE_SCOPE_FILE)
}

func (a api) delete(c *gin.Context, path string, scope storagev1.DeleteScope) (any, error) {
	if err := rest.AllowQuery(c); err != nil {
		return nil, err
	}
	return a.remove(c, path, scope)
}

func (a api) remove(c *gin.Context, path string, scope storagev1.DeleteScope) (any, error) {
	if _, err := a.storage.Delete(c.Request.Context(), &storagev1.DeleteRequest{Path: path, Scope: scope}); err != nil {
		return nil, err
	}
	return transfer.Reply(c, http.StatusNoContent)
}

func notA(kind, path string) error {
	return fault.New(fault.NotFound, "", "The path %s is not a %s.", path, kind)
}
