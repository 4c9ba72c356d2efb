package s3

import (
	"net/http"

	"tarn/internal/fault"
	"tarn/internal/objects"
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
	if err := s.checkEarly(r); err != nil {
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

// checkEarly honours a condition that comes with the start of an upload. Only one that comes with its end can settle a race.
func (s *server) checkEarly(r *request) error {
	conditions, err := r.writeConditions()
	if err != nil || conditions.GetIfMatch()+conditions.GetIfNoneMatch() == "" {
		return err
	}
	selected, err := s.objects.Stat(r.ctx(), &storagev1.Selection{Name: r.name(), Conditions: conditions})
	switch {
	case selected.GetNotModified():
		return Errorf(http.StatusPreconditionFailed, objects.PreconditionFailed, "The key %q exists, and If-None-Match is *.", r.key)
	case fault.Is(err, fault.NotFound) && conditions.GetIfMatch() == "":
		return nil
	}
	return err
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

func (s *server) abortUpload(r *request) error {
	if _, err := s.objects.AbortMultipart(r.ctx(), &storagev1.AbortMultipartRequest{Upload: r.upload()}); err != nil {
		return err
	}
	return r.done(http.StatusNoContent)
}
