package statements

import (
	"crypto/hmac"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"tarn/internal/chunks"
	"tarn/internal/fault"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/attachment"
	"tarn/services/gateway/internal/databricks/rest"
)

const linkLifetime = 15 * time.Minute

var contentTypes = map[string]string{
	jsonArray:   jsonType,
	csvFormat:   "text/csv; charset=utf-8",
	arrowStream: "application/vnd.apache.arrow.stream",
}

type externalLink struct {
	place
	URL        string `json:"external_link"`
	Expiration string `json:"expiration"`
}

// link makes a URL for a chunk, on the host and scheme by which the client came.
func (r *result) link(at place) externalLink {
	expiry := time.Now().Add(linkLifetime).Truncate(time.Second)
	index, expires := strconv.Itoa(at.Index), strconv.FormatInt(expiry.Unix(), 10)
	target := url.URL{
		Scheme:   rest.Scheme(r.request),
		Host:     r.request.Host,
		Path:     downloadPath + "/" + r.statement.GetId() + "/" + index,
		RawQuery: url.Values{"expires": {expires}, "signature": {sign(r.statement, index, expires)}}.Encode(),
	}
	return externalLink{place: at, URL: target.String(), Expiration: expiry.UTC().Format("2006-01-02T15:04:05.000Z")}
}

func sign(statement *warehousev1.Statement, index, expires string) string {
	return chunks.Sign(statement, fmt.Sprintf("%q %q", index, expires))
}

// checkLink refuses a link that the gateway did not make, or that has expired.
func checkLink(statement *warehousev1.Statement, index string, query url.Values) error {
	expires := query.Get("expires")
	if !hmac.Equal([]byte(query.Get("signature")), []byte(sign(statement, index, expires))) {
		return fault.New(fault.Denied, "", "The link's signature is wrong. Use the external_link exactly as it was given.")
	}
	if seconds, err := strconv.ParseInt(expires, 10, 64); err != nil || time.Now().After(time.Unix(seconds, 0)) {
		return fault.New(fault.Denied, "", "The link has expired. Ask for the chunk again to get a new one.")
	}
	return nil
}

// download stands in for the cloud's storage, which links point to.
func (a api) download(c *gin.Context) (any, error) {
	if c.GetHeader("Authorization") != "" {
		return nil, fault.Invalidf("An external link must be fetched without an Authorization header. Cloud storage refuses one too.")
	}
	if err := rest.AllowQuery(c, "expires", "signature"); err != nil {
		return nil, err
	}
	replica, statement, err := a.fetch(c)
	if err != nil {
		return nil, err
	}
	if err := checkLink(statement, c.Param("index"), c.Request.URL.Query()); err != nil {
		return nil, err
	}
	found, index, err := findChunk(c, replica, statement)
	if err != nil {
		return nil, err
	}
	attachment.Mark(c.Writer.Header(), "")
	out := newResponse(c, contentTypes[found.format])
	if err := found.writeRows(out, index); err != nil {
		return nil, err
	}
	return nil, out.finish()
}
