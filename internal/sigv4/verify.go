package sigv4

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"tarn/internal/fault"
)

// SigningKey derives the key that signs for one day, as YYYYMMDD, and one region. The secret cannot be had from it.
func SigningKey(secretKey, day, region string) []byte {
	key := []byte("AWS4" + secretKey)
	for _, part := range []string{day, region, service, terminator} {
		key = mac(key, part)
	}
	return key
}

// Verify proves that the holder of the key signed this very request, and that its time has not passed.
// It does not read the body: the caller must hold that to x-amz-content-sha256, or to the Chain.
func (c *Claim) Verify(r *http.Request, signingKey []byte, now time.Time) error {
	if err := c.checkTime(now); err != nil {
		return err
	}
	if err := c.checkCoverage(r.Header); err != nil {
		return err
	}
	request := sha256.Sum256([]byte(c.canonical(r)))
	if !c.signs(signingKey, c.signature, algorithm, hex.EncodeToString(request[:])) {
		return mismatch("The request's signature")
	}
	return nil
}

// checkCoverage refuses headers that would change what a request does and that nobody signed.
// With x-amz-copy-source, a link for one upload could otherwise read any object.
func (c *Claim) checkCoverage(header http.Header) error {
	if !slices.Contains(c.signedHeaders, "host") {
		return denied("There were headers present in the request which were not signed: host.")
	}
	for name := range header {
		lower := strings.ToLower(name)
		if strings.HasPrefix(lower, "x-amz-") && name != payloadName && !slices.Contains(c.signedHeaders, lower) {
			return denied("There were headers present in the request which were not signed: %s.", lower)
		}
	}
	return nil
}

func (c *Claim) canonical(r *http.Request) string {
	lines := []string{r.Method, strings.ReplaceAll(escape(cmp.Or(r.URL.Path, "/")), "%2F", "/"), canonicalQuery(c.query)}
	for _, name := range c.signedHeaders {
		lines = append(lines, name+":"+canonicalHeader(r, name))
	}
	payload := r.Header.Get(payloadName)
	if c.isLink() && !slices.Contains(c.signedHeaders, strings.ToLower(payloadName)) {
		payload = cmp.Or(c.query.Get(payloadName), "UNSIGNED-PAYLOAD")
	}
	return strings.Join(append(lines, "", strings.Join(c.signedHeaders, ";"), payload), "\n")
}

func canonicalQuery(query url.Values) string {
	escaped := map[string][]string{}
	for name, values := range query {
		for _, value := range values {
			escaped[escape(name)] = append(escaped[escape(name)], escape(value))
		}
	}
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(escaped)) {
		for _, value := range slices.Sorted(slices.Values(escaped[name])) {
			pairs = append(pairs, name+"="+value)
		}
	}
	return strings.Join(pairs, "&")
}

func canonicalHeader(r *http.Request, name string) string {
	// net/http takes these two out of the header.
	switch name {
	case "host":
		return r.Host
	case "transfer-encoding":
		return strings.Join(r.TransferEncoding, ",")
	}
	var values []string
	for _, value := range r.Header.Values(name) {
		words := strings.FieldsFunc(value, func(r rune) bool { return r == ' ' || r == '\t' })
		values = append(values, strings.Join(words, " "))
	}
	return strings.Join(values, ",")
}

// escape leaves only letters, digits and -._~ as they are.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// signs is whether signature is that of the lines, under a heading and the claim's time and scope.
func (c *Claim) signs(signingKey []byte, signature, heading string, lines ...string) bool {
	scope := strings.Join([]string{c.Day, c.Region, service, terminator}, "/")
	text := strings.Join(append([]string{heading, c.signedAt.Format(timeLayout), scope}, lines...), "\n")
	return hmac.Equal([]byte(signature), []byte(hex.EncodeToString(mac(signingKey, text))))
}

func mac(key []byte, text string) []byte {
	hash := hmac.New(sha256.New, key)
	hash.Write([]byte(text))
	return hash.Sum(nil)
}

func mismatch(what string) error {
	return fault.New(fault.Denied, "SignatureDoesNotMatch", "%s does not match the one that Tarn calculated. Check your secret key and signing method.", what)
}
