package manifest

import (
	"bytes"
	"compress/flate"
	"errors"
	"sync"

	"github.com/twmb/avro/ocf"
)

// deflate is the library's codec with its compressors kept, since making one costs more than a small manifest does.
// Files need some codec: PyIceberg cannot read one that names none.
type deflate struct{ ocf.Codec }

var compressors sync.Pool

func newDeflate() ocf.Codec { return deflate{ocf.DeflateCodec(flate.BestSpeed)} }

// Compress implements ocf.Codec.
func (deflate) Compress(block []byte) (_ []byte, err error) {
	var compressed bytes.Buffer
	writer, kept := compressors.Get().(*flate.Writer)
	if kept {
		writer.Reset(&compressed)
	} else if writer, err = flate.NewWriter(&compressed, flate.BestSpeed); err != nil {
		return nil, err
	}
	defer compressors.Put(writer)
	_, err = writer.Write(block)
	err = errors.Join(err, writer.Close())
	return compressed.Bytes(), err
}
