package rpc

import (
	"math/bits"
	"sync"

	"google.golang.org/grpc/experimental"
)

// gRPC's own pool has no size between 32 KiB and 1 MiB, and clears each buffer that it lends.
// That took as long as all the copying of a frame.
func init() { experimental.SetDefaultBufferPool(&bufferPool{}) }

// bufferPool lends buffers whose sizes are powers of two, up to 2 MiB. gRPC fills all that it asks for, so none is cleared.
type bufferPool [22]sync.Pool

// Get implements mem.BufferPool.
func (p *bufferPool) Get(length int) *[]byte {
	exponent := bits.Len(uint(max(length, 1) - 1))
	if exponent >= len(p) {
		return new(make([]byte, length))
	}
	buffer, ok := p[exponent].Get().(*[]byte)
	if !ok {
		return new(make([]byte, length, 1<<exponent))
	}
	*buffer = (*buffer)[:length]
	return buffer
}

// Put implements mem.BufferPool.
func (p *bufferPool) Put(buffer *[]byte) {
	if exponent := bits.Len(uint(cap(*buffer))) - 1; exponent >= 0 && exponent < len(p) && cap(*buffer) == 1<<exponent {
		p[exponent].Put(buffer)
	}
}
