package s3

import (
	"encoding/xml"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	storagev1 "tarn/proto/tarn/storage/v1"
)

func (r *request) upload() *storagev1.MultipartRef {
	return &storagev1.MultipartRef{Name: r.name(), Id: r.query.Get("uploadId")}
}

type createdUpload struct {
	Bucket   string
	Key      string
	UploadID string `xml:"UploadId"`
}

func (s *server) createUpload(r *request) error {
	attributes, err := r.attributes()
	if err != nil {
		return err
	}
	checksum, err := r.wantedChecksum()
	if err != nil {
		return err
	}
	reply, err := s.objects.CreateMultipart(r.ctx(), &storagev1.CreateMultipartRequest{Name: r.name(), Attributes: attributes, Checksum: checksum})
	if err != nil {
		return err
	}
	r.Header("X-Amz-Checksum-Algorithm", algorithmName(reply.GetUpload().GetChecksum()))
	r.Header("X-Amz-Checksum-Type", typeName(reply.GetUpload().GetChecksum()))
	return r.reply("InitiateMultipartUploadResult", createdUpload{Bucket: r.bucket, Key: r.key, UploadID: reply.GetUpload().GetRef().GetId()})
}

// wantedChecksum gives the algorithm and the type that a new upload asks for, or nil.
func (r *request) wantedChecksum() (*storagev1.Checksum, error) {
	algorithm, err := algorithmNamed(r.header.Get("X-Amz-Checksum-Algorithm"))
	if err != nil {
		return nil, err
	}
	checksumType, err := checksumTypeIn(r.header)
	switch {
	case err != nil:
		return nil, err
	case algorithm != 0:
		return &storagev1.Checksum{Algorithm: algorithm, Type: checksumType}, nil
	case checksumType != 0:
		return nil, invalidRequest("x-amz-checksum-type needs x-amz-checksum-algorithm.")
	}
	return nil, nil
}

func (s *server) uploadPart(r *request) error {
	number, err := r.partNumber()
	if err != nil {
		return err
	}
	content, err := openContent(r)
	if err != nil {
		return err
	}
	part, err := s.objects.UploadPart(r.ctx(), &storagev1.NewPart{Upload: r.upload(), Number: number, Expected: content.expected}, content.content())
	if err != nil {
		return err
	}
	r.setETag(part.GetEtag())
	r.setChecksum(part.GetChecksum())
	return r.done(http.StatusOK)
}

func (s *server) copyPart(r *request) error {
	number, err := r.partNumber()
	if err != nil {
		return err
	}
	source, err := r.copySource()
	if err != nil {
		return err
	}
	if text := r.header.Get("X-Amz-Copy-Source-Range"); text != "" {
		if source.Range = parseRange(text); source.Range == nil || source.Range.First == nil || source.Range.Last == nil {
			return invalidArgument("x-amz-copy-source-range must be of the form bytes=FIRST-LAST, and is %q.", text)
		}
	}
	reply, err := s.objects.CopyPart(r.ctx(), &storagev1.CopyPartRequest{Source: source, Upload: r.upload(), Number: number})
	if err != nil {
		return err
	}
	part := reply.GetPart()
	return r.reply("CopyPartResult", copyResult{LastModified: timestamp(part.GetModifiedMs()), ETag: quoted(part.GetEtag()), Checksum: elementOf(part.GetChecksum())})
}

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

func (s *server) abortUpload(r *request) error {
	if _, err := s.objects.AbortMultipart(r.ctx(), &storagev1.AbortMultipartRequest{Upload: r.upload()}); err != nil {
		return err
	}
	return r.done(http.StatusNoContent)
}
