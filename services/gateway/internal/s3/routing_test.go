package s3

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
)

func TestSplit(t *testing.T) {
	gin.SetMode(gin.ReleaseMode)
	rest := gin.New()
	for _, route := range []string{"/", "/api/2.0/jobs", "/session/v1/login-request"} {
		rest.GET(route, func(*gin.Context) {})
	}
	front := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "s3") })
	handler := Split(front, rest, nil)
	const signed = "Authorization: AWS4-HMAC-SHA256 Credential=any"
	for _, test := range []struct {
		method, target, header string
		isS3                   bool
	}{
		{"GET", "localhost/", signed, true},
		{"GET", "localhost/session/v1/login-request", signed, true},
		{"GET", "localhost/raw/a", "Authorization: AWS any:signature", true},
		{"GET", "localhost/raw/a?X-Amz-Credential=any", "Accept: text/html", true},
		{"GET", "localhost/", "Amz-Sdk-Invocation-Id: 1", true},
		{"PUT", "localhost/raw/a", "", true},
		{"GET", "raw.localhost/_delta_log/a", "", true},
		{"GET", "raw.localhost/?list-type=2", "", true},
		{"GET", "raw.localhost/api/2.csv", signed, true},
		{"GET", "raw.localhost/minio/admin/a", signed, true},
		{"GET", "localhost/", "", false},
		{"GET", "raw.localhost/", "", false},
		{"GET", "raw.localhost/api/2.0/jobs", "", false},
		{"GET", "localhost/raw/a", "Accept: text/html", false},
		{"GET", "localhost/raw/a", "Authorization: Bearer any", false},
		{"POST", "localhost/session/other", "", false},
		{"POST", "localhost/oauth/token-request", "", false},
		{"POST", "account.localhost/oauth/token", "", false},
		{"GET", "localhost/console/login?login_name=any", "", false},
		{"POST", "localhost/serving-endpoints/any/invocations", "", false},
		{"PUT", "localhost/console/a", signed, true},
		{"GET", "localhost/_other/a", "", false},
		{"PUT", "localhost/tarn_stages/1/a", signed, false},
		{"PUT", "tarn.localhost/tarn_stages/1/a", signed, false},
		{"PUT", "localhost/minio/admin/v3/add-user", signed, false},
	} {
		request, reply := httptest.NewRequestWithContext(t.Context(), test.method, "http://"+test.target, nil), httptest.NewRecorder()
		if name, value, ok := strings.Cut(test.header, ": "); ok {
			request.Header.Set(name, value)
		}
		handler.ServeHTTP(reply, request)
		if got := reply.Body.String() == "s3"; got != test.isS3 {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}

func TestBucketOfHost(t *testing.T) {
	for host, want := range map[string]string{
		"raw.localhost:8000": "raw", "RAW.localhost.": "raw", "raw.data.localhost": "raw.data", "raw.s3.localhost": "raw", "raw.tarn.localhost": "raw",
		"localhost:8000": "", "s3.localhost": "", "tarn.localhost:8000": "", "127.0.0.1:8000": "", "[::1]:8000": "", "gateway": "",
	} {
		if got := bucketOfHost(host, []string{"tarn.localhost"}); got != want {
			t.Errorf("%s: got %q, want %q", host, got, want)
		}
	}
}
