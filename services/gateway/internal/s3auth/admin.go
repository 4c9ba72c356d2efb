package s3auth

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"tarn/internal/fault"
	vaultv1 "tarn/proto/tarn/vault/v1"
)

const longestAdminBody = 1 << 20

var statuses = map[fault.Kind]int{
	fault.Invalid:       http.StatusBadRequest,
	fault.Precondition:  http.StatusBadRequest,
	fault.Denied:        http.StatusForbidden,
	fault.NotFound:      http.StatusNotFound,
	fault.Unimplemented: http.StatusNotImplemented,
}

// Register adds the routes of MinIO's admin API.
func (k *Keys) Register(r gin.IRouter) {
	r.Any("/minio/admin/v3/*call", func(c *gin.Context) {
		reply, err := k.administer(c)
		switch {
		case err != nil:
			_ = c.Error(err)
			cause := fault.From(err)
			status := cmp.Or(statuses[cause.Kind], http.StatusInternalServerError)
			c.AbortWithStatusPureJSON(status, gin.H{"Code": cmp.Or(cause.Reason, cause.Kind.String()), "Message": cause.Message})
		case reply.GetNoContent():
			c.Status(http.StatusNoContent)
		default:
			c.Data(http.StatusOK, "application/json", reply.GetBody())
		}
	})
}

// administer checks the signature even while any key is accepted, since the bodies are encrypted under its secret.
func (k *Keys) administer(c *gin.Context) (*vaultv1.AdministerS3Response, error) {
	claim, _, err := k.verify(c.Request)
	if err != nil && !k.checked && fault.From(err).Reason == "SignatureDoesNotMatch" {
		return nil, fault.New(fault.Denied, "SignatureDoesNotMatch",
			"Admin calls are encrypted under the caller's secret key, so they need one that Tarn knows. Use the alias that `tarn connect mc` prints.")
	}
	if err != nil {
		return nil, err
	}
	body, err := readSigned(c)
	if err != nil {
		return nil, err
	}
	return k.vault.AdministerS3(c, &vaultv1.AdministerS3Request{
		Caller: k.callerOf(claim),
		Call:   c.Request.Method + " " + strings.TrimPrefix(c.Param("call"), "/"),
		Query:  c.Request.URL.Query().Encode(),
		Body:   body,
	})
}

func readSigned(c *gin.Context) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(c.Writer, c.Request.Body, longestAdminBody))
	if err != nil {
		return nil, fault.Invalidf("The body could not be read, or has more than %d bytes.", longestAdminBody)
	}
	// A presigned link would leave the body's hash out of its signature.
	sum := sha256.Sum256(body)
	if c.GetHeader("Authorization") == "" || c.GetHeader("X-Amz-Content-Sha256") != hex.EncodeToString(sum[:]) {
		return nil, fault.New(fault.Invalid, "XAmzContentSHA256Mismatch", "An admin call must sign the SHA-256 of its body, in its headers.")
	}
	return body, nil
}
