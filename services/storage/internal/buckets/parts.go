package buckets

import (
	"context"
	"slices"
	"strings"

	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/digest"
	"tarn/services/storage/internal/keyspace"
	"tarn/services/storage/internal/multipart"
)

// CreateMultipart implements ObjectService.
func (s *Server) CreateMultipart(ctx context.Context, request *storagev1.CreateMultipartRequest) (*storagev1.CreateMultipartResponse, error) {
	name, err := s.parseTarget(request.GetName())
	if err != nil {
		return nil, err
	}
	if err := checkAttributes(request.GetAttributes()); err != nil {
		return nil, err
	}
	checksum, err := digest.ForUpload(request.GetChecksum())
	if err != nil {
		return nil, err
	}
	leave, err := s.gate.Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if err := s.checkEarly(name, nil); err != nil {
		return nil, err
	}
	upload := &storagev1.Multipart{Ref: &storagev1.MultipartRef{Name: request.GetName()}, Attributes: request.GetAttributes(), Checksum: checksum}
	return &storagev1.CreateMultipartResponse{Upload: upload}, explain(s.uploads.Create(upload), name)
}

func (s *Server) findUpload(ref *storagev1.MultipartRef) (*multipart.Upload, error) {
	if err := s.checkBucket(ref.GetName().GetBucket()); err != nil {
		return nil, err
	}
	return s.uploads.Find(ref)
}

func (s *Server) findUploadToChange(ref *storagev1.MultipartRef) (*multipart.Upload, error) {
	if _, err := s.parseTarget(ref.GetName()); err != nil {
		return nil, err
	}
	return s.findUpload(ref)
}

func targetOf(upload *multipart.Upload) keyspace.Name {
	name := upload.Info.GetRef().GetName()
	return keyspace.Name{Bucket: name.GetBucket(), Key: name.GetKey()}
}

// UploadPart implements objects.Bodies. It need not pass the gate, since no snapshot has parts.
func (s *Server) UploadPart(_ context.Context, part *storagev1.NewPart, body objects.Body) (*storagev1.PartInfo, error) {
	upload, err := s.findUploadToChange(part.GetUpload())
	if err != nil {
		return nil, err
	}
	info, err := upload.Put(part.GetNumber(), part.GetExpected(), body)
	return info, explain(err, targetOf(upload))
}

// AbortMultipart implements ObjectService.
func (s *Server) AbortMultipart(_ context.Context, request *storagev1.AbortMultipartRequest) (*storagev1.AbortMultipartResponse, error) {
	upload, err := s.findUploadToChange(request.GetUpload())
	if err != nil {
		return nil, err
	}
	return &storagev1.AbortMultipartResponse{}, s.uploads.Abort(upload)
}

// ListParts implements ObjectService.
func (s *Server) ListParts(_ context.Context, request *storagev1.ListPartsRequest) (*storagev1.ListPartsResponse, error) {
	upload, err := s.findUpload(request.GetUpload())
	if err != nil {
		return nil, err
	}
	limit, err := pageLimit(request.GetLimit())
	parts := slices.DeleteFunc(upload.Parts(), func(part *storagev1.PartInfo) bool { return part.GetNumber() <= request.GetAfter() })
	return &storagev1.ListPartsResponse{Upload: upload.Info, Parts: parts[:min(limit, len(parts))], Truncated: limit > 0 && len(parts) > limit}, err
}

// ListMultiparts implements ObjectService.
func (s *Server) ListMultiparts(_ context.Context, request *storagev1.ListMultipartsRequest) (*storagev1.ListMultipartsResponse, error) {
	if err := s.checkBucket(request.GetBucket()); err != nil {
		return nil, err
	}
	reply := &storagev1.ListMultipartsResponse{}
	limit, err := pageLimit(request.GetLimit())
	if limit == 0 {
		return reply, err
	}
	query := keyspace.Query{Prefix: request.GetPrefix(), Delimiter: request.GetDelimiter()}
	lastKey, lastID := request.GetAfterKey(), request.GetAfterId()
	for _, upload := range s.uploads.All() {
		name, id := targetOf(upload), upload.Info.GetRef().GetId()
		if name.Bucket != request.GetBucket() || !strings.HasPrefix(name.Key, query.Prefix) {
			continue
		}
		group := query.CommonPrefix(name.Key)
		if group != "" {
			name.Key, id = group, ""
		}
		if name.Key < lastKey || name.Key == lastKey && (lastID == "" || id <= lastID) {
			continue
		}
		if len(reply.Uploads)+len(reply.CommonPrefixes) == limit {
			reply.NextKey, reply.NextId = lastKey, lastID
			break
		}
		if lastKey, lastID = name.Key, id; group != "" {
			reply.CommonPrefixes = append(reply.CommonPrefixes, group)
		} else {
			reply.Uploads = append(reply.Uploads, upload.Info)
		}
	}
	return reply, nil
}
