package files

import (
	"context"
	"errors"
	"io/fs"

	"tarn/internal/fault"
	"tarn/internal/frames"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/store"
)

// Write implements storagev1.FileServiceServer.
func (s *Server) Write(stream storagev1.FileService_WriteServer) error {
	ctx := stream.Context()
	if err := s.checkWritable(ctx); err != nil {
		return err
	}
	var target *storagev1.Target
	draft, err := s.store.Stage(frames.NewReader(func() ([]byte, error) {
		message, err := stream.Recv()
		if err == nil && message.GetTarget() != nil {
			target = message.GetTarget()
			_, err = s.checkTarget(ctx, target)
		}
		return message.GetData(), err
	}))
	if err != nil {
		return store.Explain(err, target.GetPath())
	}
	defer draft.Discard()
	if err := s.change(ctx, target.GetPath(), publisher(draft, target)); err != nil {
		return err
	}
	return stream.SendAndClose(&storagev1.WriteResponse{})
}

// checkWritable refuses an upload to a read-only Tarn before it takes any bytes.
func (s *Server) checkWritable(ctx context.Context) error {
	leave, err := s.gate.Enter(ctx)
	if err == nil {
		leave()
	}
	return err
}

// checkTarget refuses early what publishing would refuse.
func (s *Server) checkTarget(ctx context.Context, target *storagev1.Target) (place, error) {
	at, err := s.resolveToWrite(ctx, target.GetPath())
	if err != nil {
		return place{}, err
	}
	if at.isRoot {
		return place{}, store.Explain(store.ErrIsFolder, at.path)
	}
	return at, store.Explain(s.store.CheckTarget(at.location, target.GetOverwrite()), at.path)
}

// publisher is the last step of an upload. The path is resolved anew for it,
// since the volume may have been dropped while the bytes arrived.
func publisher(draft *store.Draft, target *storagev1.Target) func(place) error {
	return func(at place) error {
		if at.isRoot {
			return store.ErrIsFolder
		}
		return draft.Publish(at.location, target.GetOverwrite())
	}
}

// MakeDirectory implements storagev1.FileServiceServer.
func (s *Server) MakeDirectory(ctx context.Context, request *storagev1.MakeDirectoryRequest) (*storagev1.MakeDirectoryResponse, error) {
	return &storagev1.MakeDirectoryResponse{}, s.change(ctx, request.GetPath(), func(at place) error {
		return s.store.MakeFolder(at.location)
	})
}

// Delete implements storagev1.FileServiceServer.
func (s *Server) Delete(ctx context.Context, request *storagev1.DeleteRequest) (*storagev1.DeleteResponse, error) {
	scope := request.GetScope()
	return &storagev1.DeleteResponse{}, s.change(ctx, request.GetPath(), func(at place) error {
		info, err := s.stat(at)
		switch {
		case err != nil:
			return err
		case scope == storagev1.DeleteScope_DELETE_SCOPE_FILE && info.GetIsDirectory():
			return notA("file", at)
		case scope == storagev1.DeleteScope_DELETE_SCOPE_EMPTY_DIRECTORY && !info.GetIsDirectory():
			return notA("directory", at)
		case at.isRoot:
			return fault.Invalidf("Cannot delete the root directory %s.", at.path)
		case scope == storagev1.DeleteScope_DELETE_SCOPE_TREE && info.GetIsDirectory():
			return s.store.RemoveTree(at.location)
		}
		return s.store.Remove(at.location)
	})
}

// Move implements storagev1.FileServiceServer.
func (s *Server) Move(ctx context.Context, request *storagev1.MoveRequest) (*storagev1.MoveResponse, error) {
	return &storagev1.MoveResponse{}, s.change(ctx, request.GetSource(), func(from place) error {
		to, err := s.resolveToWrite(ctx, request.GetDestination())
		if err != nil {
			return err
		}
		if _, err := s.stat(from); err != nil {
			return err
		}
		switch {
		case from.isRoot:
			return fault.Invalidf("Cannot move the root directory %s.", from.path)
		case to.isRoot || to.location == from.location:
			return store.Explain(fs.ErrExist, to.path)
		case from.location.Contains(to.location):
			return fault.Invalidf("Cannot move %s into itself, to %s.", from.path, to.path)
		}
		err = s.store.Move(from.location, to.location)
		if errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return store.Explain(err, to.path)
	})
}
