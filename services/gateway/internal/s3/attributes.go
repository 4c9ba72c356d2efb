package s3

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

const (
	metadataHeader  = "x-amz-meta-"
	chunkedEncoding = "aws-chunked"
	defaultType     = "binary/octet-stream"
)

// storedHeaders are kept with an object, and come back with it.
var storedHeaders = []string{"Cache-Control", "Content-Disposition", "Content-Encoding", "Content-Language", "Content-Type", "Expires"}

// attributes reads what a request wants stored beside an object's bytes.
func (r *request) attributes() (*storagev1.Attributes, error) {
	stored := &storagev1.Attributes{Headers: map[string]string{}, Metadata: map[string]string{}}
	for key, values := range r.header {
		value := strings.Join(values, ",")
		if key == "Content-Encoding" {
			value = withoutChunking(value)
		}
		if name, ok := strings.CutPrefix(strings.ToLower(key), metadataHeader); ok {
			stored.Metadata[name] = value
		} else if value != "" && slices.Contains(storedHeaders, key) {
			stored.Headers[key] = value
		}
	}
	var err error
	if stored.Tags, err = parseTags(r.header.Get("X-Amz-Tagging")); err != nil || len(stored.GetTags()) == 0 {
		return stored, err
	}
	return stored, r.allow("s3:PutObjectTagging", r.key)
}

// withoutChunking leaves the encodings of the object, without that of its journey.
func withoutChunking(encodings string) string {
	kept := slices.DeleteFunc(strings.Split(encodings, ","), func(name string) bool { return strings.TrimSpace(name) == chunkedEncoding })
	return strings.TrimSpace(strings.Join(kept, ","))
}

func parseTags(header string) (map[string]string, error) {
	pairs, err := url.ParseQuery(header)
	if err != nil {
		return nil, invalidArgument("x-amz-tagging must be encoded as a URL's query is: %v.", err)
	}
	tags := map[string]string{}
	for key, values := range pairs {
		if len(values) > 1 || !utf8.ValidString(key+"="+values[0]) {
			return nil, badRequest(objects.InvalidTag, "The tag %q is given twice, or is not in UTF-8.", key)
		}
		tags[key] = values[0]
	}
	return tags, nil
}

func writeAttributes(header http.Header, stored *storagev1.Attributes) {
	for name, value := range stored.GetHeaders() {
		header.Set(name, value)
	}
	header.Set("Content-Type", cmp.Or(header.Get("Content-Type"), defaultType))
	for name, value := range stored.GetMetadata() {
		// Not through Set, whose capitals boto3 would hand on as part of the name.
		header[metadataHeader+name] = []string{mime.BEncoding.Encode("UTF-8", value)}
	}
	if count := len(stored.GetTags()); count > 0 {
		header.Set("X-Amz-Tagging-Count", strconv.Itoa(count))
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(letter rune) bool { return letter >= utf8.RuneSelf })
}
