package presigned

import (
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"tarn/internal/fault"
)

func TestALinkAllowsOneTransferForATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		key, given := []byte("key"), Transfer{Method: "PUT", Path: "/Volumes/c/s/v/a b&c=%é"}
		link, err := url.Parse(given.Link("http://localhost:8000", "id", key))
		if err != nil {
			t.Fatal(err)
		}
		refused := func(why, method string, query url.Values, key []byte) {
			if _, err := Check(method, query, key); !fault.Is(err, fault.Denied) {
				t.Errorf("%s: %v", why, err)
			}
		}
		refused("another method", "DELETE", link.Query(), key)
		refused("another statement", "PUT", link.Query(), []byte("other"))
		for name, value := range map[string]string{"path": "/Volumes/c/s/v/b", "overwrite": "true", "expires": "9999999999"} {
			query := link.Query()
			query.Set(name, value)
			refused("another "+name, "PUT", query, key)
		}
		time.Sleep(lifetime)
		if got, err := Check("PUT", link.Query(), key); got != given || err != nil {
			t.Errorf("at the last moment: %+v, %v", got, err)
		}
		time.Sleep(time.Second)
		refused("too late", "PUT", link.Query(), key)
	})
}
