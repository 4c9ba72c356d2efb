package s3

import (
	"encoding/xml"
	"net/http"

	"tarn/internal/fault"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

const maxDeletions = 1000

func (s *server) deleteObject(r *request) error {
	conditions, err := r.writeConditions()
	if err != nil {
		return err
	}
	if err := s.objects.Delete(r.ctx(), r.name(), conditions.GetIfMatch()); err != nil {
		return err
	}
	return r.done(http.StatusNoContent)
}

type deleteDocument struct {
	XMLName xml.Name `xml:"Delete"`
	Quiet   bool
	Object  []deletion
}

type deletion struct {
	Key       string
	VersionID string `xml:"VersionId"`
	ETag      string
	// Others holds conditions that only directory buckets have.
	Others []element `xml:",any"`
}

type deleteResult struct {
	Deleted []deleted
	Error   []deleted
}

type deleted struct {
	Key       string
	VersionID string `xml:"VersionId,omitempty"`
	Code      string `xml:",omitempty"`
	Message   string `xml:",omitempty"`
}

func (s *server) deleteObjects(r *request) error {
	content, err := openBody(r)
	if err != nil {
		return err
	}
	if content.expected.GetMd5() == nil && content.expected.GetChecksum() == nil {
		return invalidRequest("Missing required header for this request: Content-MD5 or x-amz-checksum-*.")
	}
	var document deleteDocument
	if err := content.decode(&document); err != nil {
		return err
	}
	if count := len(document.Object); count == 0 || count > maxDeletions {
		return malformedXML("A batch must name between 1 and %d objects, and this names %d.", maxDeletions, count)
	}
	refusals := make([]error, len(document.Object))
	var allowed []*storagev1.Deletion
	for i, object := range document.Object {
		if refusals[i] = r.checkDeletion(object); refusals[i] == nil {
			allowed = append(allowed, &storagev1.Deletion{Key: object.Key, IfMatch: object.ETag})
		}
	}
	failures, err := s.remove(r, allowed)
	if err != nil {
		return err
	}
	var result deleteResult
	for i, object := range document.Object {
		if refusals[i] == nil {
			refusals[i] = failures[object.Key]
		}
		if refusals[i] != nil {
			refusal := errorOf(refusals[i])
			result.Error = append(result.Error, deleted{object.Key, object.VersionID, refusal.Code, refusal.Message})
		} else if !document.Quiet {
			result.Deleted = append(result.Deleted, deleted{Key: object.Key, VersionID: object.VersionID})
		}
	}
	return r.reply("DeleteResult", result)
}

func (r *request) checkDeletion(object deletion) error {
	if len(object.Others) > 0 {
		return fault.NotImplemented("%s in DeleteObjects", object.Others[0].XMLName.Local)
	}
	if err := checkVersion(object.VersionID); err != nil {
		return err
	}
	if err := r.allow("s3:DeleteObject", object.Key); err != nil {
		return err
	}
	return r.allowMatch(object.Key, object.ETag)
}

// remove gives, by key, why objects are still there.
func (s *server) remove(r *request, deletions []*storagev1.Deletion) (map[string]error, error) {
	failures := map[string]error{}
	if len(deletions) == 0 {
		return failures, nil
	}
	reply, err := s.objects.DeleteObjects(r.ctx(), &storagev1.DeleteObjectsRequest{Bucket: r.bucket, Objects: deletions})
	for _, failure := range reply.GetFailures() {
		failures[failure.GetKey()] = objects.FaultOf(failure)
	}
	return failures, err
}
