// Package objects is the client of the storage service's buckets and objects.
//
// Bodies are streamed, so memory does not grow with an object. An error is a
// fault whose reason is one of this package's constants, or else one that any
// service may give: for --read-only, a full disk or something not implemented.
package objects

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"

	"tarn/internal/fault"
	"tarn/internal/frames"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// Client has the service's calls. Use Put, UploadPart and Open in place of the three that stream.
type Client struct {
	storagev1.ObjectServiceClient
}

// NewClient makes a client on a connection to the storage service.
func NewClient(storage grpc.ClientConnInterface) *Client {
	return &Client{storagev1.NewObjectServiceClient(storage)}
}

// Body is the content of an object or a part. Only io.EOF ends it well: after
// any other error nothing is stored, and the caller gets that error back.
type Body struct {
	io.Reader
	// Trailer, if set, is called after io.EOF, and gives the value of the expected checksum.
	Trailer func() string
}

// Put stores an object.
func (c *Client) Put(ctx context.Context, object *storagev1.NewObject, body Body) (*storagev1.ObjectInfo, error) {
	reply, err := upload(ctx, c.PutObject, body, func(data []byte, first bool, trailer string) *storagev1.PutObjectRequest {
		request := &storagev1.PutObjectRequest{Data: data, TrailingChecksum: trailer}
		if first {
			request.Object = object
		}
		return request
	})
	return reply.GetInfo(), err
}

// UploadPart stores a part of a multipart upload.
func (c *Client) UploadPart(ctx context.Context, part *storagev1.NewPart, body Body) (*storagev1.PartInfo, error) {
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
	if err != nil && err != io.EOF {
		return nil, err
	}
	return stream.CloseAndRecv()
}

// Download is a range of an object that is being read. It must be closed.
type Download struct {
	*storagev1.Selected
	*frames.Reader
	cancel context.CancelFunc
}

// Open begins to read an object.
func (c *Client) Open(ctx context.Context, selection *storagev1.Selection) (*Download, error) {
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
	return &Download{Selected: selected, Reader: frames.NewReader(receive), cancel: cancel}, nil
}

// Close ends the reading.
func (d *Download) Close() error {
	d.cancel()
	return nil
}

// ReadAll reads the whole of a small object.
func (c *Client) ReadAll(ctx context.Context, name *storagev1.ObjectName) ([]byte, error) {
	download, err := c.Open(ctx, &storagev1.Selection{Name: name})
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(download)
	return data, errors.Join(err, download.Close())
}

// Stat describes an object.
func (c *Client) Stat(ctx context.Context, selection *storagev1.Selection) (*storagev1.Selected, error) {
	reply, err := c.StatObject(ctx, &storagev1.StatObjectRequest{Selection: selection})
	return reply.GetSelected(), err
}

// Delete removes one object. The ETags in ifMatch are as in the header, and may be none.
func (c *Client) Delete(ctx context.Context, name *storagev1.ObjectName, ifMatch string) error {
	reply, err := c.DeleteObjects(ctx, &storagev1.DeleteObjectsRequest{
		Bucket:  name.GetBucket(),
		Objects: []*storagev1.Deletion{{Key: name.GetKey(), IfMatch: ifMatch}},
	})
	if failures := reply.GetFailures(); len(failures) > 0 {
		return FaultOf(failures[0])
	}
	return err
}

// FaultOf gives the reason why an object was not removed.
func FaultOf(failure *storagev1.FailedDeletion) *fault.Error {
	return &fault.Error{Kind: fault.Kind(failure.GetKind()), Reason: failure.GetReason(), Message: failure.GetMessage()}
}
