// Package presigned makes and checks the links by which a driver moves one file of a volume.
//
// A link allows one method on one path until it expires. It is signed with the key of the
// statement that gave it out, so the gateway can check it and need remember nothing.
package presigned

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"tarn/internal/fault"
)

// Route is where links lead. The statement's id follows it.
const Route = "/_tarn/transfers"

const lifetime = 15 * time.Minute

// Transfer is what a link allows.
type Transfer struct {
	// Method is PUT, GET or DELETE.
	Method string
	// Path starts with /Volumes.
	Path      string
	Overwrite bool
}

// Link gives a URL for the transfer. The origin is the scheme and host by which the client came.
func (t Transfer) Link(origin, statementID string, key []byte) string {
	expires := strconv.FormatInt(time.Now().Add(lifetime).Unix(), 10)
	query := url.Values{
		"path": {t.Path}, "overwrite": {strconv.FormatBool(t.Overwrite)}, "expires": {expires}, "signature": {t.sign(expires, key)},
	}
	return origin + Route + "/" + statementID + "?" + query.Encode()
}

func (t Transfer) sign(expires string, key []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write(fmt.Appendf(nil, "%q %q %t %q", t.Method, t.Path, t.Overwrite, expires))
	return hex.EncodeToString(mac.Sum(nil))
}

// Check gives the transfer that a request asks for, if its link allows it.
func Check(method string, query url.Values, key []byte) (Transfer, error) {
	t := Transfer{Method: method, Path: query.Get("path"), Overwrite: query.Get("overwrite") == "true"}
	expires := query.Get("expires")
	if len(key) == 0 || !hmac.Equal([]byte(query.Get("signature")), []byte(t.sign(expires, key))) {
		return Transfer{}, fault.New(fault.Denied, "", "The link's signature is wrong. Use the presignedUrl exactly as it was given, for the operation that it was given for.")
	}
	if seconds, err := strconv.ParseInt(expires, 10, 64); err != nil || time.Now().After(time.Unix(seconds, 0)) {
		return Transfer{}, fault.New(fault.Denied, "", "The link has expired. Run the statement again to get a new one.")
	}
	return t, nil
}
