// Package sigv4 checks AWS's Signature Version 4 as S3 uses it: in the Authorization header, in a presigned
// link, and on each chunk of a streamed body. Checking needs only the signing key of one day and region, never
// the secret key. Every error is a fault whose reason is S3's code for it.
package sigv4

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"tarn/internal/fault"
)

const (
	algorithm   = "AWS4-HMAC-SHA256"
	terminator  = "aws4_request"
	service     = "s3"
	timeLayout  = "20060102T150405Z"
	dayLayout   = "20060102"
	payloadName = "X-Amz-Content-Sha256"

	allowedSkew = 15 * time.Minute
	longestLink = 7 * 24 * time.Hour
)

// Claim is what a request says of its own signature. None of it is proven until Verify returns nil.
type Claim struct {
	AccessKey string
	// Day, as YYYYMMDD, and Region choose the signing key.
	Day, Region string

	signedAt      time.Time
	signedHeaders []string
	signature     string
	// lifetime is zero unless the request is a presigned link.
	lifetime time.Duration
	query    url.Values
}

// Read finds the claim in a request.
func Read(r *http.Request) (*Claim, error) {
	query, err := url.ParseQuery(strings.ReplaceAll(r.URL.RawQuery, ";", "%3B"))
	if err != nil {
		return nil, fault.New(fault.Invalid, "InvalidURI", "The URL's query is malformed: %v.", err)
	}
	header := r.Header.Get("Authorization")
	switch {
	case header != "" && query.Has("X-Amz-Algorithm"):
		return nil, fault.New(fault.Invalid, "InvalidArgument", "A request is signed in its Authorization header or in its query, not in both.")
	case strings.HasPrefix(header, "AWS ") || query.Has("AWSAccessKeyId"):
		return nil, fault.New(fault.Invalid, "InvalidRequest", "Signature Version 2 is not supported. Please use %s.", algorithm)
	case r.Header.Get("X-Amz-Security-Token") != "" || query.Get("X-Amz-Security-Token") != "":
		return nil, fault.New(fault.Invalid, "InvalidToken", "The request has a session token, and Tarn issues none. Unset AWS_SESSION_TOKEN.")
	case query.Has("X-Amz-Algorithm"):
		return readLink(query)
	case header != "":
		return readHeader(r.Header, query)
	}
	return nil, denied("The request is not signed, and this Tarn checks keys.")
}

func readHeader(header http.Header, query url.Values) (*Claim, error) {
	const code = "AuthorizationHeaderMalformed"
	scheme, rest, _ := strings.Cut(header.Get("Authorization"), " ")
	if scheme != algorithm {
		return nil, fault.New(fault.Invalid, code, "The Authorization header must begin with %s.", algorithm)
	}
	fields := map[string]string{}
	for field := range strings.SplitSeq(rest, ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(field), "=")
		fields[name] = value
	}
	signedAt, err := time.Parse(timeLayout, header.Get("X-Amz-Date"))
	if header.Get("X-Amz-Date") == "" {
		signedAt, err = http.ParseTime(header.Get("Date"))
	}
	if err != nil {
		return nil, denied("AWS authentication requires a valid Date or x-amz-date header.")
	}
	if header.Get(payloadName) == "" {
		return nil, fault.New(fault.Invalid, "InvalidRequest", "Missing required header for this request: x-amz-content-sha256.")
	}
	claim := &Claim{signedAt: signedAt, query: query}
	return claim, claim.fill(code, fields["Credential"], fields["SignedHeaders"], fields["Signature"])
}

func readLink(query url.Values) (*Claim, error) {
	const code = "AuthorizationQueryParametersError"
	if query.Get("X-Amz-Algorithm") != algorithm {
		return nil, fault.New(fault.Invalid, code, "X-Amz-Algorithm must be %s.", algorithm)
	}
	signedAt, err := time.Parse(timeLayout, query.Get("X-Amz-Date"))
	if err != nil {
		return nil, fault.New(fault.Invalid, code, "X-Amz-Date must be a time such as 20260102T150405Z.")
	}
	seconds, err := strconv.ParseInt(query.Get("X-Amz-Expires"), 10, 32)
	lifetime := time.Duration(seconds) * time.Second
	if err != nil || lifetime <= 0 || lifetime > longestLink {
		return nil, fault.New(fault.Invalid, code, "X-Amz-Expires must be from 1 to %.0f seconds, which is a week.", longestLink.Seconds())
	}
	claim := &Claim{signedAt: signedAt, lifetime: lifetime, query: query}
	signature := query.Get("X-Amz-Signature")
	query.Del("X-Amz-Signature")
	return claim, claim.fill(code, query.Get("X-Amz-Credential"), query.Get("X-Amz-SignedHeaders"), signature)
}

// fill takes the three fields that a header and a link share.
func (c *Claim) fill(code, credential, signedHeaders, signature string) error {
	parts := strings.Split(strings.ToValidUTF8(credential, "?"), "/")
	const scopeParts = 4
	if len(parts) <= scopeParts || signedHeaders == "" || signature == "" {
		return fault.New(fault.Invalid, code, "A signature needs Credential=KEY/DAY/REGION/s3/aws4_request, SignedHeaders and Signature.")
	}
	scope := parts[len(parts)-scopeParts:]
	c.AccessKey, c.Day, c.Region = strings.Join(parts[:len(parts)-scopeParts], "/"), scope[0], scope[1]
	c.signedHeaders, c.signature = strings.Split(signedHeaders, ";"), signature
	switch {
	case scope[2] != service || scope[3] != terminator:
		return fault.New(fault.Invalid, code, "The credential must end in %s/%s, not in %s/%s.", service, terminator, scope[2], scope[3])
	case c.Day != c.signedAt.Format(dayLayout):
		return fault.New(fault.Invalid, code, "The credential's day, %s, is not that of the request's date.", c.Day)
	}
	return nil
}

func (c *Claim) isLink() bool { return c.lifetime > 0 }

func (c *Claim) checkTime(now time.Time) error {
	age := now.Sub(c.signedAt)
	switch {
	case !c.isLink() && age.Abs() > allowedSkew:
		return fault.New(fault.Denied, "RequestTimeTooSkewed", "The request's time, %s, is more than %.0f minutes from the server's, %s.",
			c.signedAt.Format(time.RFC3339), allowedSkew.Minutes(), now.UTC().Format(time.RFC3339))
	case c.isLink() && age < -allowedSkew:
		return denied("Request is not valid yet")
	case c.isLink() && age > c.lifetime:
		return denied("Request has expired")
	}
	return nil
}

func denied(format string, args ...any) error {
	return fault.New(fault.Denied, "AccessDenied", format, args...)
}
