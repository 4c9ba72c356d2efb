package buckets

import (
	"context"

	"tarn/internal/fault"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/digest"
)

// CopyObject implements ObjectService.
func (s *Server) CopyObject(ctx context.Context, request *storagev1.CopyObjectRequest) (*storagev1.CopyObjectResponse, error) {
	if _, err := s.parseTarget(request.GetTarget()); err != nil {
		return nil, err
	}
	source, err := s.openSource(ctx, request.GetSource())
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	algorithm := request.GetChecksumAlgorithm()
	if algorithm == 0 {
		algorithm = source.GetInfo().GetChecksum().GetAlgorithm()
	}
	info, err := s.Put(ctx, &storagev1.NewObject{
		Name:       request.GetTarget(),
		Attributes: attributesOfCopy(request, source.GetInfo().GetAttributes()),
		Conditions: request.GetConditions(),
		Expected:   &storagev1.Expected{Size: &source.Length, Checksum: &storagev1.Checksum{Algorithm: algorithm}},
	}, objects.Body{Reader: source})
	return &storagev1.CopyObjectResponse{Info: info}, err
}

func attributesOfCopy(request *storagev1.CopyObjectRequest, original *storagev1.Attributes) *storagev1.Attributes {
	described, tagged := original, original
	if request.GetReplaceMetadata() {
		described = request.GetAttributes()
	}
	if request.GetReplaceTags() {
		tagged = request.GetAttributes()
	}
	return &storagev1.Attributes{Headers: described.GetHeaders(), Metadata: described.GetMetadata(), Tags: tagged.GetTags()}
}

// CopyPart implements ObjectService.
func (s *Server) CopyPart(ctx context.Context, request *storagev1.CopyPartRequest) (*storagev1.CopyPartResponse, error) {
	if _, err := s.findUploadToChange(request.GetUpload()); err != nil {
		return nil, err
	}
	source, err := s.openSource(ctx, request.GetSource())
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	wanted, size := request.GetSource().GetRange(), source.GetInfo().GetSize()
	if wanted != nil && (wanted.First == nil || wanted.Last == nil || wanted.GetLast() >= size) {
		return nil, fault.New(fault.Invalid, objects.InvalidArgument, "The range to copy must be FIRST-LAST, inside the source's %d bytes.", size)
	}
	next := &storagev1.NewPart{Upload: request.GetUpload(), Number: request.GetNumber(), Expected: &storagev1.Expected{Size: &source.Length}}
	part, err := s.UploadPart(ctx, next, objects.Body{Reader: source})
	return &storagev1.CopyPartResponse{Part: part}, err
}

func (s *Server) openSource(ctx context.Context, selection *storagev1.Selection) (*objects.Download, error) {
	source, err := s.Open(ctx, selection)
	switch {
	case err != nil:
		return nil, err
	case source.GetNotModified():
		err = failedCondition("the source must have changed")
	case source.GetLength() > digest.MaxBody:
		err = fault.New(fault.Invalid, objects.InvalidRequest, "One request may copy at most 5 GiB. Copy the object in parts.")
	default:
		return source, nil
	}
	_ = source.Close()
	return nil, err
}
