package s3

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"
	"unicode/utf8"

	storagev1 "tarn/proto/tarn/storage/v1"
)

const (
	storageClass = "STANDARD"
	nullVersion  = "null"
)

// listing is what the replies of all listings share.
type listing struct {
	Prefix         keyText
	Delimiter      keyText `xml:",omitempty"`
	EncodingType   string  `xml:",omitempty"`
	IsTruncated    bool
	CommonPrefixes []commonPrefix
}

type commonPrefix struct {
	Prefix keyText
}

func (r *request) newListing() (listing, error) {
	l := listing{EncodingType: r.query.Get("encoding-type")}
	if l.EncodingType != "" && l.EncodingType != "url" {
		return l, invalidArgument("encoding-type must be url, and is %q.", l.EncodingType)
	}
	l.Prefix, l.Delimiter = l.encode(r.query.Get("prefix")), l.encode(r.query.Get("delimiter"))
	return l, nil
}

// encode writes a key as the client asked. As in S3, a space becomes a plus, and slashes stay.
func (l *listing) encode(key string) keyText {
	if l.EncodingType == "" {
		return keyText(key)
	}
	return keyText(strings.ReplaceAll(url.QueryEscape(key), "%2F", "/"))
}

func (l *listing) addPrefixes(prefixes []string) {
	for _, prefix := range prefixes {
		l.CommonPrefixes = append(l.CommonPrefixes, commonPrefix{l.encode(prefix)})
	}
}

type keysPage struct {
	Name    string
	MaxKeys int32
	listing
	objects []listedObject
	next    string
}

type listedObject struct {
	Key          keyText
	VersionID    string `xml:"VersionId,omitempty"`
	IsLatest     bool   `xml:",omitempty"`
	LastModified string
	ETag         string
	Size         int64
	Owner        *owner
	StorageClass string
}

// listKeys gives the page that follows a key. Each object begins as a copy of the template.
func (s *server) listKeys(r *request, after string, template listedObject) (page keysPage, err error) {
	if page.listing, err = r.newListing(); err != nil {
		return page, err
	}
	if page.MaxKeys, err = r.limit("max-keys"); err != nil {
		return page, err
	}
	reply, err := s.objects.ListKeys(r.ctx(), &storagev1.ListKeysRequest{
		Bucket: r.bucket, Prefix: r.query.Get("prefix"), Delimiter: r.query.Get("delimiter"), After: after, Limit: page.MaxKeys,
	})
	page.Name, page.next, page.IsTruncated = r.bucket, reply.GetNext(), reply.GetNext() != ""
	page.addPrefixes(reply.GetCommonPrefixes())
	page.objects = make([]listedObject, len(reply.GetObjects()))
	for i, info := range reply.GetObjects() {
		object := template
		object.Key, object.ETag, object.Size = page.encode(info.GetKey()), quoted(info.GetEtag()), info.GetSize()
		object.LastModified, object.StorageClass = timestamp(info.GetModifiedMs()), storageClass
		page.objects[i] = object
	}
	return page, err
}

type listResult struct {
	keysPage
	Marker     keyText
	NextMarker keyText `xml:",omitempty"`
	Contents   []listedObject
}

func (s *server) listObjects(r *request) error {
	marker := r.query.Get("marker")
	page, err := s.listKeys(r, marker, listedObject{Owner: tarn})
	if err != nil {
		return err
	}
	result := listResult{keysPage: page, Marker: page.encode(marker), Contents: page.objects}
	// Without a delimiter S3 leaves the client to take the last key.
	if page.Delimiter != "" {
		result.NextMarker = page.encode(page.next)
	}
	return r.reply("ListBucketResult", result)
}

type listResultV2 struct {
	keysPage
	KeyCount              int
	StartAfter            keyText `xml:",omitempty"`
	ContinuationToken     string  `xml:",omitempty"`
	NextContinuationToken string  `xml:",omitempty"`
	Contents              []listedObject
}

func (s *server) listObjectsV2(r *request) error {
	if version := r.query.Get("list-type"); version != "2" {
		return invalidArgument("list-type must be 2, and is %q.", version)
	}
	token, startAfter := r.query.Get("continuation-token"), r.query.Get("start-after")
	after, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || !utf8.Valid(after) {
		return invalidArgument("The continuation token provided is incorrect.")
	}
	var template listedObject
	if strings.EqualFold(r.query.Get("fetch-owner"), "true") {
		template.Owner = tarn
	}
	page, err := s.listKeys(r, cmp.Or(string(after), startAfter), template)
	if err != nil {
		return err
	}
	return r.reply("ListBucketResult", listResultV2{
		keysPage: page, KeyCount: len(page.objects) + len(page.CommonPrefixes), StartAfter: page.encode(startAfter),
		ContinuationToken: token, NextContinuationToken: base64.RawURLEncoding.EncodeToString([]byte(page.next)), Contents: page.objects,
	})
}

type versionsResult struct {
	keysPage
	KeyMarker           keyText
	VersionIDMarker     string  `xml:"VersionIdMarker"`
	NextKeyMarker       keyText `xml:",omitempty"`
	NextVersionIDMarker string  `xml:"NextVersionIdMarker,omitempty"`
	Version             []listedObject
}

// listVersions lists each object as its only version, which is how tools empty a bucket.
func (s *server) listVersions(r *request) error {
	marker, versionMarker := r.query.Get("key-marker"), r.query.Get("version-id-marker")
	if err := checkVersion(versionMarker); err != nil {
		return err
	}
	page, err := s.listKeys(r, marker, listedObject{Owner: tarn, VersionID: nullVersion, IsLatest: true})
	if err != nil {
		return err
	}
	result := versionsResult{keysPage: page, KeyMarker: page.encode(marker), VersionIDMarker: versionMarker, Version: page.objects}
	if page.IsTruncated {
		result.NextKeyMarker, result.NextVersionIDMarker = page.encode(page.next), nullVersion
	}
	return r.reply("ListVersionsResult", result)
}
