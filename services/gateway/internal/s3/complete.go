package s3

import (
	"encoding/xml"
	"net/url"
	"strconv"
	"strings"

	storagev1 "tarn/proto/tarn/storage/v1"
)

type completion struct {
	XMLName xml.Name `xml:"CompleteMultipartUpload"`
	Part    []struct {
		PartNumber int32
		ETag       string
		Others     []element `xml:",any"`
	}
}

func (c *completion) parts() ([]*storagev1.PartInfo, error) {
	if len(c.Part) == 0 {
		return nil, malformedXML("An upload must be completed with at least one part.")
	}
	parts := make([]*storagev1.PartInfo, len(c.Part))
	for i, part := range c.Part {
		parts[i] = &storagev1.PartInfo{Number: part.PartNumber, Etag: strings.TrimSpace(part.ETag)}
		for _, other := range part.Others {
			if name, ok := strings.CutPrefix(other.XMLName.Local, checksumElement); ok && other.Text != "" {
				algorithm, err := algorithmNamed(name)
				if err != nil {
					return nil, err
				}
				parts[i].Checksum = &storagev1.Checksum{Algorithm: algorithm, Value: other.Text}
			}
		}
	}
	return parts, nil
}

type completedUpload struct {
	Location     string
	Bucket       string
	Key          string
	ETag         string
	Checksum     *element
	ChecksumType string `xml:",omitempty"`
}

func (s *server) completeUpload(r *request) error {
	completing, err := r.completing()
	if err != nil {
		return err
	}
	reply, err := s.objects.CompleteMultipart(r.ctx(), completing)
	if err != nil {
		return err
	}
	location := url.URL{Scheme: "http", Host: r.Request.Host, Path: r.Request.URL.Path}
	if r.Request.TLS != nil {
		location.Scheme = "https"
	}
	info := reply.GetInfo()
	return r.reply("CompleteMultipartUploadResult", completedUpload{
		Location: location.String(), Bucket: r.bucket, Key: r.key, ETag: quoted(info.GetEtag()),
		Checksum: elementOf(info.GetChecksum()), ChecksumType: typeName(info.GetChecksum()),
	})
}

func (r *request) completing() (*storagev1.CompleteMultipartRequest, error) {
	content, err := openBody(r)
	if err != nil {
		return nil, err
	}
	// In this call the checksum is that of the object, and not of the document.
	whole := &storagev1.Expected{Checksum: content.expected.GetChecksum()}
	content.expected.Checksum = nil
	if whole.Checksum != nil {
		if whole.Checksum.Type, err = checksumTypeIn(r.header); err != nil {
			return nil, err
		}
	}
	if text := r.header.Get("X-Amz-Mp-Object-Size"); text != "" {
		size, err := strconv.ParseUint(text, 10, 63)
		if err != nil {
			return nil, invalidRequest("x-amz-mp-object-size must be a number of bytes, and is %q.", text)
		}
		whole.Size = new(int64(size))
	}
	var document completion
	if err := content.decode(&document); err != nil {
		return nil, err
	}
	completing := &storagev1.CompleteMultipartRequest{Upload: r.upload(), Expected: whole}
	if completing.Parts, err = document.parts(); err != nil {
		return nil, err
	}
	completing.Conditions, err = r.writeConditions()
	return completing, err
}
