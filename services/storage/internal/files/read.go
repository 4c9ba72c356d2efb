package files

import (
	"context"
	"io"
	"path"
	"unicode/utf8"

	"tarn/internal/fault"
	"tarn/internal/frames"
	"tarn/internal/lake"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/store"
)

const maxPage = 1000

// Stat implements storagev1.FileServiceServer.
func (s *Server) Stat(ctx context.Context, request *storagev1.StatRequest) (*storagev1.StatResponse, error) {
	at, err := s.resolveToRead(ctx, request.GetPath())
	if err != nil {
		return nil, err
	}
	info, err := s.stat(at)
	return &storagev1.StatResponse{Info: info}, err
}

// List implements storagev1.FileServiceServer. It leaves out what no client could
// open: a name that is not UTF-8, and a link that is broken or leaves the lake.
func (s *Server) List(ctx context.Context, request *storagev1.ListRequest) (*storagev1.ListResponse, error) {
	limit := int(request.GetLimit())
	if limit < 1 || limit > maxPage {
		return nil, fault.Invalidf("A page holds 1 to %d entries, not %d.", maxPage, limit)
	}
	at, err := s.resolveToRead(ctx, request.GetPath())
	if err != nil {
		return nil, err
	}
	if info, err := s.stat(at); err != nil {
		return nil, err
	} else if !info.GetIsDirectory() {
		return nil, notA("directory", at)
	}
	entries, err := s.store.FS.ReadDir(at.location)
	if err != nil && !lake.IsMissing(err) {
		return nil, store.Explain(err, at.path)
	}
	page := &storagev1.ListResponse{}
	for _, entry := range entries {
		name := entry.Name()
		if name <= request.GetAfter() || !utf8.ValidString(name) {
			continue
		}
		if len(page.Entries) == limit {
			page.Next = path.Base(page.Entries[limit-1].GetPath())
			break
		}
		info, err := s.store.Describe(at.location, entry)
		if err != nil {
			return nil, store.Explain(err, at.path)
		}
		if info != nil {
			page.Entries = append(page.Entries, describe(path.Join(at.path, name), info))
		}
	}
	return page, nil
}

// Read implements storagev1.FileServiceServer.
func (s *Server) Read(request *storagev1.ReadRequest, stream storagev1.FileService_ReadServer) error {
	if request.GetLength() < 0 {
		return fault.Invalidf("The length to read must not be negative.")
	}
	at, err := s.resolveToRead(stream.Context(), request.GetPath())
	if err != nil {
		return err
	}
	info, err := s.stat(at)
	if err != nil {
		return err
	}
	if info.GetIsDirectory() {
		return stream.Send(&storagev1.ReadResponse{Info: info})
	}
	return store.Explain(s.sendFile(at, request, stream), at.path)
}

func (s *Server) sendFile(at place, request *storagev1.ReadRequest, stream storagev1.FileService_ReadServer) error {
	file, err := s.store.OpenFile(at.location)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	// The name may be given to a new file at any moment, so describe the open one.
	info, err := file.Stat()
	if err != nil {
		return err
	}
	offset, length := cutRange(request, info.Size())
	err = stream.Send(&storagev1.ReadResponse{Info: describe(at.path, info), Offset: offset, Length: length})
	if err != nil || length == 0 {
		return err
	}
	return frames.Send(io.NewSectionReader(file, offset, length), func(frame []byte) error {
		return stream.Send(&storagev1.ReadResponse{Data: frame})
	})
}

// cutRange gives the part of the requested range that a file of the given size has.
func cutRange(request *storagev1.ReadRequest, size int64) (offset, length int64) {
	offset = min(request.GetOffset(), size)
	if offset < 0 {
		offset = max(size+offset, 0)
	}
	length = size - offset
	if request.Length != nil {
		length = min(length, request.GetLength())
	}
	return offset, length
}

func notA(kind string, at place) error {
	return fault.New(fault.NotFound, "", "The path %s is not a %s.", at.path, kind)
}
