package buckets

import (
	"context"
	"slices"
	"strings"

	"tarn/internal/lake"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// CompleteMultipart implements ObjectService.
func (s *Server) CompleteMultipart(ctx context.Context, request *storagev1.CompleteMultipartRequest) (*storagev1.CompleteMultipartResponse, error) {
	leave, err := s.gate.Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	info, err := s.join(ctx, request)
	if hasReason(err, objects.NoSuchUpload, objects.PreconditionFailed) {
		// A client that missed the reply asks again, perhaps while its first call is under way.
		if earlier := s.completedBy(request); earlier != nil {
			info, err = earlier, nil
		}
	}
	return &storagev1.CompleteMultipartResponse{Info: info}, err
}

func (s *Server) join(ctx context.Context, request *storagev1.CompleteMultipartRequest) (*storagev1.ObjectInfo, error) {
	upload, err := s.findUploadToChange(request.GetUpload())
	if err != nil {
		return nil, err
	}
	next := arrival{name: targetOf(upload), conditions: request.GetConditions()}
	if err := s.checkEarly(next.name, next.conditions); err != nil {
		return nil, err
	}
	err = s.uploads.Complete(ctx, upload, request.GetParts(), request.GetExpected(), func(joined lake.Path, info *storagev1.ObjectInfo) error {
		next.temp, next.info = joined, info
		return s.publish(ctx, next)
	})
	return next.info, explain(err, next.name)
}

// completedBy gives the key's object if this upload made it of these parts, and otherwise nil.
func (s *Server) completedBy(request *storagev1.CompleteMultipartRequest) *storagev1.ObjectInfo {
	name, err := parse(request.GetUpload().GetName())
	if err != nil {
		return nil
	}
	found, err := s.open(name)
	if err != nil {
		return nil
	}
	defer found.close()
	samePart := func(listed, stored *storagev1.PartInfo) bool {
		return strings.Trim(listed.GetEtag(), `"`) == stored.GetEtag()
	}
	id := found.info.GetUploadId()
	if id == "" || id != request.GetUpload().GetId() || !slices.EqualFunc(request.GetParts(), found.info.GetParts(), samePart) {
		return nil
	}
	// The first call may not have come so far.
	if s.space.Sync(name.Folder()) != nil {
		return nil
	}
	return found.info
}
