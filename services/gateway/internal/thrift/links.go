package thrift

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"tarn/internal/chunks"
	"tarn/internal/fault"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/attachment"
	"tarn/services/gateway/internal/databricks/rest"
	"tarn/services/gateway/internal/thrift/rowset"
	"tarn/services/gateway/internal/thrift/tcli"
)

const (
	downloadPath = "/_tarn/thrift/results"
	// mostLinks is how many chunks one page lists.
	mostLinks = 256
	// linkLifetime is that of a result, with which its links end.
	linkLifetime = time.Hour
)

// linkOrigin is where a driver can download chunks, which Databricks calls cloud fetch. It is empty if rows must go inline.
// Only Python's connector gets links: it downloads with the TLS settings of its connection.
func (x *exchange) linkOrigin(request *tcli.TExecuteStatementReq) string {
	if request.GetCanDownloadResult_() && rest.FromPythonConnector(x.request) {
		return rest.Origin(x.request)
	}
	return ""
}

// sendsLinks is true of a large result whose chunks the driver can read as they are stored.
func (o *operation) sendsLinks(layout *rowset.Layout) bool {
	return o.LinkOrigin != "" && len(o.statement.GetResult().GetChunks()) > 1 && !layout.Converts()
}

// links lists the chunks from an index on, and tells which rows they hold.
func (o *operation) links(first int) (*tcli.TRowSet, bookmark) {
	result, expiry := o.statement.GetResult(), time.Now().Add(linkLifetime).Unix()
	set := &tcli.TRowSet{StartRowOffset: result.GetRowCount(), ResultLinks: []*tcli.TSparkArrowResultLink{}}
	if first < len(result.GetChunks()) {
		set.StartRowOffset = result.GetChunks()[first].GetRowOffset()
	}
	at := bookmark{First: set.StartRowOffset, Next: set.StartRowOffset}
	for index := first; index < min(first+mostLinks, len(result.GetChunks())); index++ {
		chunk, signature := result.GetChunks()[index], chunks.Sign(o.statement, downloadPath+strconv.Itoa(index))
		set.ResultLinks = append(set.ResultLinks, &tcli.TSparkArrowResultLink{
			FileLink:   fmt.Sprintf("%s%s/%s/%d?signature=%s", o.LinkOrigin, downloadPath, o.statement.GetId(), index, signature),
			ExpiryTime: expiry, StartRowOffset: chunk.GetRowOffset(), RowCount: chunk.GetRowCount(), BytesNum: chunk.GetByteCount(),
		})
		at.Next += chunk.GetRowCount()
	}
	return set, at
}

// download stands in for the cloud's storage, which links point to.
func (a *api) download(c *gin.Context) (any, error) {
	ctx, id := c.Request.Context(), c.Param("id")
	bootID, _ := warehousev1.Owner(id) // No replica has the empty boot id of a malformed one.
	replica, err := a.replicas.Find(ctx, bootID)
	if err != nil {
		return nil, err
	}
	found, err := replica.GetStatement(ctx, &warehousev1.GetStatementRequest{Id: id})
	if err != nil {
		return nil, err
	}
	index, err := strconv.Atoi(c.Param("index"))
	if err != nil || !chunks.IsSigned(found.GetStatement(), downloadPath+c.Param("index"), c.Query("signature")) {
		return nil, fault.New(fault.Denied, "", "The link's signature is wrong. Use it exactly as it was given.")
	}
	return nil, chunks.Source{Replica: replica, Statement: found.GetStatement()}.Use(ctx, index, func(stream []byte) error {
		attachment.Mark(c.Writer.Header(), "")
		c.Header("Content-Length", strconv.Itoa(len(stream)))
		c.Data(http.StatusOK, "application/vnd.apache.arrow.stream", stream)
		return nil
	})
}
