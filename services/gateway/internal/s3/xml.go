package s3

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"tarn/internal/objects"
)

const (
	namespace = "http://s3.amazonaws.com/doc/2006-03-01/"
	// maxDocument is enough for the longest list of parts, or of keys to delete.
	maxDocument = 8 << 20
)

// reply answers with a document whose root has the given name.
func (r *request) reply(root string, document any) error {
	var text bytes.Buffer
	text.WriteString(xml.Header)
	if err := xml.NewEncoder(&text).EncodeElement(document, xml.StartElement{Name: xml.Name{Space: namespace, Local: root}}); err != nil {
		return err
	}
	r.Header("Content-Length", strconv.Itoa(text.Len()))
	r.Data(http.StatusOK, "application/xml", text.Bytes())
	return nil
}

// done answers with a status alone.
func (r *request) done(status int) error {
	r.Status(status)
	r.Writer.WriteHeaderNow()
	return nil
}

// readDocument decodes a body that has matched its digests and its checksum.
func (r *request) readDocument(document any) error {
	content, err := openBody(r)
	if err != nil {
		return err
	}
	return content.decode(document)
}

func (b *body) decode(document any) error {
	text, err := io.ReadAll(io.LimitReader(b, maxDocument+1))
	if err != nil {
		return err
	}
	if len(text) > maxDocument {
		return badRequest("MaxMessageLengthExceeded", "The request's XML is longer than %d bytes.", maxDocument)
	}
	if err := b.verify(text); err != nil {
		return err
	}
	if err := xml.Unmarshal(text, document); err != nil {
		return malformedXML("The request's XML is not what the call takes: %v.", err)
	}
	return nil
}

// verify does for a document what the storage service does for an object.
func (b *body) verify(text []byte) error {
	if sum, want := sha256.Sum256(text), b.expected.GetPayloadSha256(); want != nil && !bytes.Equal(sum[:], want) {
		return badRequest(objects.PayloadMismatch, "The body does not match x-amz-content-sha256.")
	}
	if sum, want := md5.Sum(text), b.expected.GetMd5(); want != nil && !bytes.Equal(sum[:], want) {
		return badRequest(objects.BadDigest, "The body does not match Content-MD5.")
	}
	if want := cmp.Or(b.trailer, b.expected.GetChecksum()); want != nil && !isChecksumOf(want, text) {
		return badRequest(objects.BadDigest, "The body does not match its %s checksum.", algorithmName(want))
	}
	return nil
}

// element is any element with text.
type element struct {
	XMLName xml.Name
	Text    string `xml:",chardata"`
}

// keyText is a key in a document. As in S3, a character that XML forbids is written as
// a reference all the same, where encoding/xml would replace it and so name another key.
type keyText string

// MarshalXML implements xml.Marshaler.
func (k keyText) MarshalXML(encoder *xml.Encoder, start xml.StartElement) error {
	var text strings.Builder
	text.Grow(len(k))
	for _, letter := range k {
		switch {
		case letter == '&':
			text.WriteString("&amp;")
		case letter == '<':
			text.WriteString("&lt;")
		case letter == '>':
			text.WriteString("&gt;")
		case letter < ' ' || letter == '\uFFFE' || letter == '\uFFFF':
			fmt.Fprintf(&text, "&#x%x;", letter)
		default:
			text.WriteRune(letter)
		}
	}
	return encoder.EncodeElement(rawText{text.String()}, start)
}

type rawText struct {
	Text string `xml:",innerxml"`
}

// timestamp keeps the milliseconds, without which mc takes a fresh upload for older than its source.
func timestamp(milliseconds int64) string {
	return time.UnixMilli(milliseconds).UTC().Format("2006-01-02T15:04:05.000Z")
}

func quoted(etag string) string { return `"` + etag + `"` }

// owner is the one account to which everything belongs.
type owner struct {
	ID          string
	DisplayName string
}

var tarn = &owner{ID: "tarn", DisplayName: "tarn"}
