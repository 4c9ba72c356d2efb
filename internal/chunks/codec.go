package chunks

import (
	"errors"
	"slices"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
)

const (
	// frameField is the number of ReadChunkResponse's only field.
	frameField = 1
	// longestHeader is the most bytes of that field's tag and length.
	longestHeader = 1 + 10
)

// joinedFrames receives a ReadChunkResponse by appending its frame.
type joinedFrames []byte

// frameCodec copies a frame once, to where it is wanted. Protobuf's would copy it twice more, and leave it as garbage.
type frameCodec struct{ encoding.CodecV2 }

func newFrameCodec() frameCodec { return frameCodec{encoding.GetCodecV2(proto.Name)} }

// Unmarshal implements encoding.CodecV2.
func (c frameCodec) Unmarshal(message mem.BufferSlice, into any) error {
	joined, ok := into.(*joinedFrames)
	if !ok {
		return c.CodecV2.Unmarshal(message, into)
	}
	if message.Len() == 0 {
		return nil
	}
	skip, err := headerLength(message)
	if err != nil {
		return err
	}
	*joined = slices.Grow(*joined, message.Len()-skip)
	for _, part := range message {
		skipped := min(skip, part.Len())
		*joined, skip = append(*joined, part.ReadOnlyData()[skipped:]...), skip-skipped
	}
	return nil
}

// headerLength tells how many bytes stand before the frame.
func headerLength(message mem.BufferSlice) (int, error) {
	header := make([]byte, longestHeader)
	header = header[:message.CopyTo(header)]
	field, kind, tagLength := protowire.ConsumeTag(header)
	if field == frameField && kind == protowire.BytesType {
		size, sizeLength := protowire.ConsumeVarint(header[tagLength:])
		if length := tagLength + sizeLength; sizeLength > 0 && size == uint64(message.Len()-length) {
			return length, nil
		}
	}
	return 0, errors.New("a message of a chunk is not one frame")
}
