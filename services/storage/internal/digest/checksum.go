// Package digest hashes the body of an object while it is written, and checks it
// against what the client said that it would be. It also works out the ETag and
// the checksum of a whole from those of its parts, without reading them again.
package digest

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"hash/crc64"
	"strings"

	"tarn/internal/fault"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// The types of checksum.
const (
	FullObject = storagev1.ChecksumType_CHECKSUM_TYPE_FULL_OBJECT
	Composite  = storagev1.ChecksumType_CHECKSUM_TYPE_COMPOSITE
)

type algorithm struct {
	name string
	size int
	// polynomial is that of a CRC, with its bits reversed. Other hashes have none.
	polynomial uint64
}

var algorithms = map[storagev1.ChecksumAlgorithm]algorithm{
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_CRC32:     {"CRC32", crc32.Size, crc32.IEEE},
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_CRC32C:    {"CRC32C", crc32.Size, crc32.Castagnoli},
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_CRC64NVME: {"CRC64NVME", crc64.Size, objects.NVMEPolynomial},
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_SHA1:      {"SHA1", sha1.Size, 0},
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_SHA256:    {"SHA256", sha256.Size, 0},
}

// Name is S3's name for a checksum's algorithm, or "none".
func Name(checksum *storagev1.Checksum) string {
	if known, ok := algorithms[checksum.GetAlgorithm()]; ok {
		return known.name
	}
	return "none"
}

func (a algorithm) decode(value string) ([]byte, error) {
	sum, err := base64.StdEncoding.DecodeString(value)
	if err != nil || len(sum) != a.size {
		return nil, fault.New(fault.Invalid, objects.InvalidRequest, "The %s checksum %q is not %d bytes in base64.", a.name, value, a.size)
	}
	return sum, nil
}

// ForUpload settles the type of a multipart upload's checksum, which may be absent.
func ForUpload(asked *storagev1.Checksum) (*storagev1.Checksum, error) {
	known, ok := algorithms[asked.GetAlgorithm()]
	kind := asked.GetType()
	if !ok {
		if kind != 0 {
			return nil, fault.New(fault.Invalid, objects.InvalidRequest, "A checksum's type needs its algorithm.")
		}
		return nil, nil
	}
	onlyFull := known.polynomial == objects.NVMEPolynomial
	switch {
	case kind == FullObject && known.polynomial == 0:
		return nil, fault.New(fault.Invalid, objects.InvalidRequest, "The FULL_OBJECT checksum type cannot be used with %s.", known.name)
	case kind == Composite && onlyFull:
		return nil, fault.New(fault.Invalid, objects.InvalidRequest, "The COMPOSITE checksum type cannot be used with %s.", known.name)
	case onlyFull:
		kind = FullObject
	case kind == 0:
		kind = Composite
	}
	return &storagev1.Checksum{Algorithm: asked.GetAlgorithm(), Type: kind}, nil
}

// JoinETags gives the ETag of an object that was uploaded in parts.
func JoinETags(parts []*storagev1.PartInfo) (string, error) {
	var sums []byte
	for _, part := range parts {
		var err error
		if sums, err = hex.AppendDecode(sums, []byte(part.GetEtag())); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x-%d", md5.Sum(sums), len(parts)), nil
}

// Join gives the checksum of an object from its parts', which have the algorithm of kind.
func Join(kind *storagev1.Checksum, parts []*storagev1.PartInfo) (*storagev1.Checksum, error) {
	known, ok := algorithms[kind.GetAlgorithm()]
	if !ok {
		return nil, nil
	}
	composite, full := objects.Hashes[kind.GetAlgorithm()](), make([]byte, known.size)
	for _, part := range parts {
		sum, err := known.decode(part.GetChecksum().GetValue())
		if err != nil {
			return nil, err
		}
		if kind.GetType() == FullObject {
			full = known.appendCRC(full, sum, part.GetSize())
		} else {
			composite.Write(sum)
		}
	}
	value := base64.StdEncoding.EncodeToString(full)
	if kind.GetType() != FullObject {
		value = fmt.Sprintf("%s-%d", base64.StdEncoding.EncodeToString(composite.Sum(nil)), len(parts))
	}
	return &storagev1.Checksum{Algorithm: kind.GetAlgorithm(), Type: kind.GetType(), Value: value}, nil
}

// Compare refuses a checksum that is not the one expected. A composite one may be expected without its count.
func Compare(got *storagev1.Checksum, expected string) error {
	bare, _, _ := strings.Cut(got.GetValue(), "-")
	if expected == "" || expected == got.GetValue() || expected == bare {
		return nil
	}
	return fault.New(fault.Invalid, objects.BadDigest, "The %s checksum of the content is %s, but %s was specified.", Name(got), got.GetValue(), expected)
}
