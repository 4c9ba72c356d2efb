package s3

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gin-gonic/gin"

	storagev1 "tarn/proto/tarn/storage/v1"
)

const (
	signingTime   = "20060102T150405Z"
	longestExpiry = 7 * 24 * time.Hour
	allowedSkew   = 15 * time.Minute
)

// signingParams make a link's signature, in version 4 and in version 2.
var signingParams = []string{
	"X-Amz-Algorithm", "X-Amz-Credential", "X-Amz-Date", "X-Amz-Expires", "X-Amz-SignedHeaders", "X-Amz-Signature",
	"AWSAccessKeyId", "Expires", "Signature",
}

// request is one call, with its reply.
type request struct {
	*gin.Context
	bucket, key string
	// query has the operation's own parameters, and header also the headers that a link carries in its query.
	query  url.Values
	header http.Header
	caller Caller
}

func parseRequest(c *gin.Context, hosts []string) (*request, error) {
	r := &request{Context: c, header: c.Request.Header, bucket: bucketOfHost(c.Request.Host, hosts)}
	r.key = strings.TrimPrefix(c.Request.URL.Path, "/")
	if r.bucket == "" {
		r.bucket, r.key, _ = strings.Cut(r.key, "/")
	}
	if !utf8.ValidString(c.Request.URL.Path) || (r.bucket == "" && c.Request.URL.Path != "/") {
		return nil, badRequest("InvalidURI", "The path %s is not a bucket and a key in UTF-8.", c.Request.URL.EscapedPath())
	}
	// Some clients leave a semicolon as it is, which net/url refuses.
	query := strings.ReplaceAll(c.Request.URL.RawQuery, ";", "%3B")
	var err error
	if r.query, err = url.ParseQuery(query); err != nil {
		return nil, badRequest("InvalidURI", "The URL's query is malformed: %v.", err)
	}
	for name, values := range r.query {
		if len(values) > 1 {
			return nil, invalidArgument("The parameter %q is given more than once.", name)
		}
		if !utf8.ValidString(name + "=" + values[0]) {
			return nil, invalidArgument("The parameter %q is not in UTF-8.", name)
		}
	}
	if isPresigned(c.Request) {
		if err := checkExpiry(r.query, time.Now()); err != nil {
			return nil, err
		}
		r.takeHeadersFromQuery()
	}
	return r, checkEncoding(r.header)
}

// checkEncoding refuses the headers that the storage service could not be told of.
func checkEncoding(header http.Header) error {
	for name, values := range header {
		passed := strings.HasPrefix(name, "X-Amz-") || strings.HasPrefix(name, "If-") || slices.Contains(storedHeaders, name)
		if passed && !utf8.ValidString(strings.Join(values, ",")) {
			return invalidArgument("The header %s is not in UTF-8.", strings.ToLower(name))
		}
	}
	return nil
}

// takeHeadersFromQuery undoes what a client does to make a link that needs no headers.
func (r *request) takeHeadersFromQuery() {
	for _, name := range signingParams {
		r.query.Del(name)
	}
	r.header = r.header.Clone()
	for name, values := range r.query {
		lower := strings.ToLower(name)
		if strings.HasPrefix(lower, "x-amz-") || lower == "content-type" || lower == "content-md5" {
			r.header.Set(name, values[0])
			r.query.Del(name)
		}
	}
}

// checkExpiry holds with any key, so that a link which would be dead in the cloud is dead here.
func checkExpiry(query url.Values, now time.Time) error {
	end, err := expiryOf(query, now)
	if err == nil && now.After(end) {
		return accessDenied("Request has expired: the link was good until %s.", end.UTC().Format(time.RFC3339))
	}
	return err
}

func expiryOf(query url.Values, now time.Time) (time.Time, error) {
	const malformed = "AuthorizationQueryParametersError"
	if !query.Has("X-Amz-Credential") {
		seconds, err := strconv.ParseInt(query.Get("Expires"), 10, 64)
		if err != nil {
			return now, accessDenied("The link's Expires must be a number of seconds since 1970.")
		}
		return time.Unix(seconds, 0), nil
	}
	signed, err := time.Parse(signingTime, query.Get("X-Amz-Date"))
	if err != nil {
		return now, badRequest(malformed, "X-Amz-Date must be of the form yyyyMMdd'T'HHmmss'Z'.")
	}
	seconds, err := strconv.ParseUint(query.Get("X-Amz-Expires"), 10, 31)
	lifetime := time.Duration(seconds) * time.Second
	if err != nil || lifetime > longestExpiry {
		return now, badRequest(malformed, "X-Amz-Expires must be a number of seconds, and at most a week (604800).")
	}
	if signed.After(now.Add(allowedSkew)) {
		return now, accessDenied("Request is not yet valid: the link is dated %s.", signed.Format(time.RFC3339))
	}
	return signed.Add(lifetime), nil
}

func (r *request) ctx() context.Context { return r.Request.Context() }

func (r *request) name() *storagev1.ObjectName {
	return &storagev1.ObjectName{Bucket: r.bucket, Key: r.key}
}

// allow asks whether the caller may do something to a key of the request's bucket.
func (r *request) allow(action, key string) error {
	return r.caller.Allow(r.ctx(), Access{Action: action, Bucket: r.bucket, Key: key})
}

// limit reads a parameter that bounds a page. Zero is a bound like any other.
func (r *request) limit(name string) (int32, error) {
	const largestPage = 1000
	if r.query.Get(name) == "" {
		return largestPage, nil
	}
	number, err := wholeNumber(name, r.query.Get(name))
	return min(number, largestPage), err
}

func wholeNumber(name, text string) (int32, error) {
	number, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, invalidArgument("%s must be an integer between 0 and 2147483647, and is %q.", name, text)
	}
	return int32(number), nil
}

// refuseOtherSites stops what a page can load without naming its origin, such as a script or an image.
// A page that names it has been let in by now, and a link that a person follows only saves a file.
func refuseOtherSites(header http.Header) error {
	site := header.Get("Sec-Fetch-Site")
	foreign := site == "cross-site" || site == "same-site"
	if foreign && header.Get("Origin") == "" && header.Get("Sec-Fetch-Dest") != "document" {
		return accessDenied("A page of another origin may load an object only through CORS, if Tarn was started with --allow-origin.")
	}
	return nil
}
