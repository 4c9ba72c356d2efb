package objects

import (
	"context"
	"io"

	"google.golang.org/grpc"

	"tarn/internal/frames"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// streams is Bodies over gRPC.
type streams struct{ storagev1.ObjectServiceClient }

// Put implements Bodies.
func (c streams) Put(ctx context.Context, object *storagev1.NewObject, body Body) (*storagev1.ObjectInfo, error) {
	reply, err := upload(ctx, c.PutObject, body, func(data []byte, first bool, trailer string) *storagev1.PutObjectRequest {
		request := &storagev1.PutObjectRequest{Data: data, TrailingChecksum: trailer}
		if first {
			request.Object = object
		}
		return request
	})
	return reply.GetInfo(), err
}

// UploadPart implements Bodies.
func (c streams) UploadPart(ctx context.Context, part *storagev1.NewPart, body Body) (*storagev1.PartInfo, error) {
	reply, err := upload(ctx, c.PutPart, body, func(data []byte, first bool, trailer string) *storagev1.PutPartRequest {
		request := &storagev1.PutPartRequest{Data: data, TrailingChecksum: trailer}
		if first {
			request.Part = part
		}
		return request
	})
	return reply.GetPart(), err
}

func upload[Request, Reply any](
	ctx context.Context,
	open func(context.Context, ...grpc.CallOption) (grpc.ClientStreamingClient[Request, Reply], error),
	body Body,
	message func(data []byte, first bool, trailer string) *Request,
) (*Reply, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := open(ctx)
	if err != nil {
		return nil, err
	}
	err = stream.Send(message(nil, true, ""))
	if err == nil {
		err = frames.Send(body, func(frame []byte) error { return stream.Send(message(frame, false, "")) })
	}
	if err == nil && body.Trailer != nil {
		err = stream.Send(message(nil, false, body.Trailer()))
	}
	// Send gives io.EOF itself once the service has refused, and the reply says why.
	if err != nil && err != io.EOF { //nolint:errorlint // An error that only wraps EOF is the body's.
		return nil, err
	}
	return stream.CloseAndRecv()
}

// Open implements Bodies.
func (c streams) Open(ctx context.Context, selection *storagev1.Selection) (*Download, error) {
	ctx, cancel := context.WithCancel(ctx)
	stream, err := c.ReadObject(ctx, &storagev1.ReadObjectRequest{Selection: selection})
	var first *storagev1.ReadObjectResponse
	if err == nil {
		first, err = stream.Recv()
	}
	if err != nil {
		cancel()
		return nil, err
	}
	selected := first.GetSelected()
	receive := func() ([]byte, error) {
		if data := first.GetData(); first != nil {
			first = nil
			return data, nil
		}
		next, err := stream.Recv()
		return next.GetData(), err
	}
	return &Download{Selected: selected, Content: streamed{frames.NewReader(receive), cancel}}, nil
}

type streamed struct {
	*frames.Reader
	cancel context.CancelFunc
}

func (s streamed) Close() error {
	s.cancel()
	return nil
}
