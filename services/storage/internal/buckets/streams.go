package buckets

import (
	"tarn/internal/frames"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// ReadObject implements ObjectService.
func (s *Server) ReadObject(request *storagev1.ReadObjectRequest, stream storagev1.ObjectService_ReadObjectServer) error {
	return SendObject(s, request, stream)
}

// SendObject answers ReadObject with what bodies opens.
func SendObject(bodies objects.Bodies, request *storagev1.ReadObjectRequest, stream storagev1.ObjectService_ReadObjectServer) error {
	download, err := bodies.Open(stream.Context(), request.GetSelection())
	if err != nil {
		return err
	}
	defer func() { _ = download.Close() }()
	if err := stream.Send(&storagev1.ReadObjectResponse{Selected: download.Selected}); err != nil {
		return err
	}
	return frames.Send(download, func(frame []byte) error { return stream.Send(&storagev1.ReadObjectResponse{Data: frame}) })
}

// PutObject implements ObjectService.
func (s *Server) PutObject(stream storagev1.ObjectService_PutObjectServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	info, err := s.Put(stream.Context(), first.GetObject(), bodyOf(first, stream.Recv))
	if err != nil {
		return err
	}
	return stream.SendAndClose(&storagev1.PutObjectResponse{Info: info})
}

// PutPart implements ObjectService.
func (s *Server) PutPart(stream storagev1.ObjectService_PutPartServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	part, err := s.UploadPart(stream.Context(), first.GetPart(), bodyOf(first, stream.Recv))
	if err != nil {
		return err
	}
	return stream.SendAndClose(&storagev1.PutPartResponse{Part: part})
}

type bodyMessage interface {
	GetData() []byte
	GetTrailingChecksum() string
}

func bodyOf[Message bodyMessage](first Message, receive func() (Message, error)) objects.Body {
	last, begun := first, false
	next := func() ([]byte, error) {
		if !begun {
			begun = true
			return first.GetData(), nil
		}
		message, err := receive()
		if err == nil {
			last = message
		}
		return message.GetData(), err
	}
	return objects.Body{Reader: frames.NewReader(next), Trailer: func() string { return last.GetTrailingChecksum() }}
}
