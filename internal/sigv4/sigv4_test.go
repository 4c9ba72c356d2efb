package sigv4

import (
	"bytes"
	"crypto/sha256"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"tarn/internal/fault"
)

// The key, the requests and their signatures are the worked examples of S3's API reference.
const (
	credential = "AKIAIOSFODNN7EXAMPLE/20130524/us-east-1/s3/aws4_request"
	secretKey  = "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"
	bucketURL  = "http://examplebucket.s3.amazonaws.com"
)

var signedAt = time.Date(2013, 5, 24, 0, 0, 0, 0, time.UTC)

func signedGet() *http.Request {
	r := httptest.NewRequest(http.MethodGet, bucketURL+"/test.txt", nil)
	r.Header = http.Header{"Range": {"bytes=0-9"}, payloadName: {ofNothing}, "X-Amz-Date": {"20130524T000000Z"}}
	r.Header.Set("Authorization", algorithm+" Credential="+credential+",SignedHeaders=host;range;x-amz-content-sha256;x-amz-date,"+
		"Signature=f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41")
	return r
}

func link() *http.Request {
	return httptest.NewRequest(http.MethodGet, bucketURL+"/test.txt?X-Amz-Algorithm="+algorithm+"&X-Amz-Credential="+escape(credential)+
		"&X-Amz-Date=20130524T000000Z&X-Amz-Expires=86400&X-Amz-SignedHeaders=host"+
		"&X-Amz-Signature=aeeed9bbccd4d02ee5c0109b86d86835f995330da4c265957d157751f604d404", nil)
}

func verify(r *http.Request, age time.Duration) (*Chain, error) {
	claim, err := Read(r)
	if err != nil {
		return nil, err
	}
	key := SigningKey(secretKey, claim.Day, claim.Region)
	return claim.Chain(key), claim.Verify(r, key, signedAt.Add(age))
}

func reasonOf(err error) string {
	if err == nil {
		return ""
	}
	return fault.From(err).Reason
}

func TestTime(t *testing.T) {
	for _, c := range []struct {
		request *http.Request
		age     time.Duration
		want    string
	}{
		{signedGet(), 15 * time.Minute, ""},
		{signedGet(), -15 * time.Minute, ""},
		{signedGet(), 16 * time.Minute, "RequestTimeTooSkewed"},
		{signedGet(), -16 * time.Minute, "RequestTimeTooSkewed"},
		{link(), 24 * time.Hour, ""},
		{link(), 24*time.Hour + time.Second, "AccessDenied"},
		{link(), -time.Hour, "AccessDenied"},
	} {
		if _, err := verify(c.request, c.age); reasonOf(err) != c.want {
			t.Errorf("%s after %s: %v, want %q", c.request.URL, c.age, err, c.want)
		}
	}
}

func TestAnyChangeIsRefused(t *testing.T) {
	const mismatched, malformed = "SignatureDoesNotMatch", "AuthorizationHeaderMalformed"
	set := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	replace := func(old, with string) func(*http.Request) {
		return func(r *http.Request) {
			r.Header.Set("Authorization", strings.Replace(r.Header.Get("Authorization"), old, with, 1))
			r.URL.RawQuery = strings.Replace(r.URL.RawQuery, old, with, 1)
		}
	}
	for name, c := range map[string]struct {
		change         func(*http.Request)
		header, inLink string
	}{
		"method":    {func(r *http.Request) { r.Method = http.MethodDelete }, mismatched, mismatched},
		"path":      {func(r *http.Request) { r.URL.Path += "/" }, mismatched, mismatched},
		"host":      {func(r *http.Request) { r.Host = "other.localhost" }, mismatched, mismatched},
		"query":     {func(r *http.Request) { r.URL.RawQuery += "&tagging" }, mismatched, mismatched},
		"range":     {set("Range", "bytes=0-10"), mismatched, ""},
		"region":    {replace("us-east-1", "eu-west-1"), mismatched, mismatched},
		"lifetime":  {replace("86400", "86401"), "", mismatched},
		"week":      {replace("86400", "604801"), "", "AuthorizationQueryParametersError"},
		"service":   {replace("/s3/", "/sts/"), malformed, ""},
		"day":       {set("X-Amz-Date", "20130525T000000Z"), malformed, "AccessDenied"},
		"no host":   {replace("=host", "=accept"), "AccessDenied", "AccessDenied"},
		"copy":      {set("X-Amz-Copy-Source", "/other/key"), "AccessDenied", "AccessDenied"},
		"token":     {set("X-Amz-Security-Token", "t"), "InvalidToken", "InvalidToken"},
		"version 2": {set("Authorization", "AWS key:signature"), "InvalidRequest", "InvalidArgument"},
		"empty":     {set("Authorization", algorithm), malformed, "InvalidArgument"},
		"unsigned":  {func(r *http.Request) { r.Header.Del("Authorization"); r.URL.RawQuery = "" }, "AccessDenied", "AccessDenied"},
	} {
		for request, want := range map[*http.Request]string{signedGet(): c.header, link(): c.inLink} {
			c.change(request)
			if _, err := verify(request, 0); reasonOf(err) != want {
				t.Errorf("%s of %s: %v, want %q", name, request.URL, err, want)
			}
		}
	}
}

func TestChunks(t *testing.T) {
	r := httptest.NewRequest(http.MethodPut, "http://s3.amazonaws.com/examplebucket/chunkObject.txt", nil)
	r.Header = http.Header{
		"X-Amz-Date": {"20130524T000000Z"}, "X-Amz-Storage-Class": {"REDUCED_REDUNDANCY"}, payloadName: {"STREAMING-AWS4-HMAC-SHA256-PAYLOAD"},
		"Content-Encoding": {"aws-chunked"}, "X-Amz-Decoded-Content-Length": {"66560"}, "Content-Length": {"66824"},
	}
	r.Header.Set("Authorization", algorithm+" Credential="+credential+", SignedHeaders=content-encoding;content-length;host;x-amz-content-sha256;"+
		"x-amz-date;x-amz-decoded-content-length;x-amz-storage-class, Signature=4f232c4386841ef735655705268965c44a0e4690baa4adea153f7db9fa80a0a9")
	chain, err := verify(r, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range []struct {
		size      int
		signature string
	}{
		{65536, "ad80c730a21e5b8d04586a2213dd63b9a0e99e0e2307b0ade35a65485a288648"},
		{1024, "0055627c9e194cb4542bae2aa5492e3c1575bbb81b612b7d234b86a503ef5497"},
		{0, "b6c6ea8a5354eaf15b3cb7646744f4275b71ea724fed81ceb9323e279d449df9"},
	} {
		right, wrong := sha256.Sum256(bytes.Repeat([]byte("a"), chunk.size)), sha256.Sum256([]byte("b"))
		if chain.Chunk(chunk.signature, wrong[:]) == nil {
			t.Errorf("other bytes passed for the chunk of %d", chunk.size)
		}
		if err := chain.Chunk(chunk.signature, right[:]); err != nil {
			t.Errorf("the chunk of %d: %v", chunk.size, err)
		}
		if chain.Chunk(chunk.signature, right[:]) == nil || chain.Trailer(chunk.signature, right[:]) == nil {
			t.Errorf("the chunk of %d passed twice", chunk.size)
		}
	}
}
