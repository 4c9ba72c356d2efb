package buckets

import (
	"context"
	"errors"
	"io"

	"tarn/internal/fault"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// StatObject implements ObjectService.
func (s *Server) StatObject(ctx context.Context, request *storagev1.StatObjectRequest) (*storagev1.StatObjectResponse, error) {
	download, err := s.Open(ctx, request.GetSelection())
	if err != nil {
		return nil, err
	}
	return &storagev1.StatObjectResponse{Selected: download.Selected}, download.Close()
}

// Open implements objects.Bodies.
func (s *Server) Open(_ context.Context, selection *storagev1.Selection) (*objects.Download, error) {
	name, err := parse(selection.GetName())
	if err != nil {
		return nil, err
	}
	found, err := s.open(name)
	if err != nil {
		return nil, err
	}
	selected, err := Choose(selection, found.info)
	if err == nil && selected.GetOffset() > 0 {
		_, err = found.file.Seek(selected.GetOffset(), io.SeekStart)
	}
	if err != nil {
		found.close()
		return nil, err
	}
	return &objects.Download{Selected: selected, Content: &content{found, io.LimitedReader{R: found.file, N: selected.GetLength()}}}, nil
}

// Choose applies the conditions and the range of a selection to an object.
func Choose(selection *storagev1.Selection, info *storagev1.ObjectInfo) (*storagev1.Selected, error) {
	notModified, err := checkRead(selection.GetConditions(), info)
	selected := &storagev1.Selected{Info: info, NotModified: notModified}
	switch wanted, part := selection.GetRange(), selection.GetPartNumber(); {
	case notModified || err != nil:
	case wanted != nil && part != 0:
		err = fault.New(fault.Invalid, objects.InvalidRequest, "A request cannot have both a range and a part's number.")
	case wanted != nil:
		selected.Offset, selected.Length, err = cutRange(wanted, info.GetSize())
	case part != 0:
		selected.Offset, selected.Length, err = cutPart(part, info)
	default:
		selected.Length = info.GetSize()
	}
	return selected, err
}

func cutRange(wanted *storagev1.ByteRange, size int64) (offset, length int64, err error) {
	first, last := wanted.GetFirst(), size-1
	if wanted.First == nil {
		first = max(size-wanted.GetLast(), 0)
	} else if wanted.Last != nil {
		last = min(wanted.GetLast(), last)
	}
	if first < 0 || first > last {
		return 0, 0, fault.New(fault.Invalid, objects.InvalidRange, "The requested range is not satisfiable: the object has %d bytes.", size)
	}
	return first, last - first + 1, nil
}

func cutPart(number int32, info *storagev1.ObjectInfo) (offset, length int64, err error) {
	parts := info.GetParts()
	if len(parts) == 0 && number == 1 {
		return 0, info.GetSize(), nil
	}
	if number < 1 || int(number) > len(parts) {
		return 0, 0, fault.New(fault.Invalid, objects.InvalidPartNumber, "The object has no part %d.", number)
	}
	for _, earlier := range parts[:number-1] {
		offset += earlier.GetSize()
	}
	return offset, parts[number-1].GetSize(), nil
}

// content implements objects.Content. It fails if another program cuts the file short.
type content struct {
	object *object
	rest   io.LimitedReader
}

func (c *content) Read(into []byte) (int, error) {
	count, err := c.rest.Read(into)
	if errors.Is(err, io.EOF) && c.rest.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return count, err
}

// WriteTo offers the file itself, which a socket sends without a copy.
func (c *content) WriteTo(w io.Writer) (int64, error) {
	count, err := io.Copy(w, &c.rest)
	if err == nil && c.rest.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return count, err
}

func (c *content) Close() error {
	c.object.close()
	return nil
}
