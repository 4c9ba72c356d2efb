// Package attachment marks a reply as a user's bytes, which a browser must never show as a page.
// A page of Tarn's origin could call every API, and so run code.
package attachment

import (
	"mime"
	"net/http"
	"strings"
)

// policy gives a browser that shows the reply all the same an origin of its own, with no scripts and no requests.
const policy = "sandbox; default-src 'none'"

// Mark makes a browser save the reply under name, unless the header names a file already. The name may be empty.
// The Content-Type is left as it is, so that an <img> can still show the reply.
func Mark(header http.Header, name string) {
	Confine(header)
	if strings.HasPrefix(header.Get("Content-Disposition"), "attachment") {
		return
	}
	parameters := map[string]string{}
	if name != "" {
		parameters["filename"] = name
	}
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", parameters))
}

// Confine keeps a browser that shows the reply from running it. It is enough only where no browser has asked.
func Confine(header http.Header) {
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", policy)
}
