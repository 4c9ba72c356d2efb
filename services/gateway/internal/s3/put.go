package s3

import (
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	storagev1 "tarn/proto/tarn/storage/v1"
)

// worthAsking is the size from which a client that waits for "100 Continue" gains by an early refusal.
const worthAsking = 1 << 20

func (s *server) putObject(r *request) error {
	content, err := openContent(r)
	if err != nil {
		return err
	}
	object := &storagev1.NewObject{Name: r.name(), Expected: content.expected}
	if object.Attributes, err = r.attributes(); err != nil {
		return err
	}
	if object.Conditions, err = r.writeConditions(); err != nil {
		return err
	}
	if expectsContinue(r.Request) && content.expected.GetSize() >= worthAsking {
		if _, err := s.bucket(r); err != nil {
			return err
		}
	}
	info, err := s.objects.Put(r.ctx(), object, content.content())
	if err != nil {
		return err
	}
	r.setETag(info.GetEtag())
	r.setChecksum(info.GetChecksum())
	return r.done(http.StatusOK)
}

type copyResult struct {
	LastModified string
	ETag         string
	Checksum     *element
	ChecksumType string `xml:",omitempty"`
}

func (s *server) copyObject(r *request) error {
	copying, err := r.copying()
	if err != nil {
		return err
	}
	source := copying.GetSource().GetName()
	if source.GetBucket() == r.bucket && source.GetKey() == r.key && !copying.GetReplaceMetadata() &&
		copying.GetChecksumAlgorithm() == 0 && r.header.Get("X-Amz-Storage-Class") == "" {
		return invalidRequest("This copy request is illegal because it is trying to copy an object to itself without changing the object's metadata.")
	}
	reply, err := s.objects.CopyObject(r.ctx(), copying)
	if err != nil {
		return err
	}
	info := reply.GetInfo()
	return r.reply("CopyObjectResult", copyResult{
		LastModified: timestamp(info.GetModifiedMs()), ETag: quoted(info.GetEtag()),
		Checksum: elementOf(info.GetChecksum()), ChecksumType: typeName(info.GetChecksum()),
	})
}

func (r *request) copying() (copying *storagev1.CopyObjectRequest, err error) {
	if r.header.Get("X-Amz-Copy-Source-Range") != "" {
		return nil, invalidArgument("x-amz-copy-source-range is only for the copy of a part.")
	}
	copying = &storagev1.CopyObjectRequest{Target: r.name()}
	if copying.Source, err = r.copySource(); err != nil {
		return nil, err
	}
	if copying.Conditions, err = r.writeConditions(); err != nil {
		return nil, err
	}
	if copying.Attributes, err = r.attributes(); err != nil {
		return nil, err
	}
	if copying.ReplaceMetadata, err = r.replaces("x-amz-metadata-directive"); err != nil {
		return nil, err
	}
	if copying.ReplaceTags, err = r.replaces("x-amz-tagging-directive"); err != nil {
		return nil, err
	}
	copying.ChecksumAlgorithm, err = algorithmNamed(r.header.Get("X-Amz-Checksum-Algorithm"))
	return copying, err
}

func (r *request) replaces(directive string) (bool, error) {
	value := r.header.Get(directive)
	if value != "" && value != "COPY" && value != "REPLACE" {
		return false, invalidArgument("%s must be COPY or REPLACE, and is %q.", directive, value)
	}
	return value == "REPLACE", nil
}

// copySource gives what a copy reads, if the caller may read it.
func (r *request) copySource() (*storagev1.Selection, error) {
	escaped, version, _ := strings.Cut(r.header.Get("X-Amz-Copy-Source"), "?versionId=")
	if err := checkVersion(version); err != nil {
		return nil, err
	}
	source, err := url.PathUnescape(escaped)
	bucket, key, _ := strings.Cut(strings.TrimPrefix(source, "/"), "/")
	if err != nil || bucket == "" || key == "" || !utf8.ValidString(source) {
		return nil, invalidArgument("x-amz-copy-source must be BUCKET/KEY in percent-encoded UTF-8, and is %q.", escaped)
	}
	if err := r.caller.Allow(r.ctx(), Access{Action: "s3:GetObject", Bucket: bucket, Key: key}); err != nil {
		return nil, err
	}
	return &storagev1.Selection{Name: &storagev1.ObjectName{Bucket: bucket, Key: key}, Conditions: conditionsIn(r.header, "X-Amz-Copy-Source-")}, nil
}
