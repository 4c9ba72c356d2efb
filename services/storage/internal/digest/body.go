package digest

import (
	"bytes"
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"io"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

// MaxBody is the most bytes that S3 takes in one request.
const MaxBody = 5 << 30

// Sums describes a body that has been written.
type Sums struct {
	Size     int64
	ETag     string
	Checksum *storagev1.Checksum
}

// Receive writes a body to a file, and fails unless it is as expected. It never
// writes more than the expected size. The caller must still sync the file.
func Receive(file lake.Writer, body objects.Body, expected *storagev1.Expected) (Sums, error) {
	if err := checkExpectation(expected); err != nil {
		return Sums{}, err
	}
	behind := &writeBehind{file: file}
	checked := newChecker(behind, expected)
	etag := md5.New()
	err := copyBeside(checked, etag, body.Reader)
	if syncErr := behind.wait(); err == nil {
		err = syncErr
	}
	if err != nil {
		return Sums{}, err
	}
	wanted := expected.GetChecksum().GetValue()
	if wanted == "" && body.Trailer != nil {
		wanted = body.Trailer()
	}
	return checked.finish(etag.Sum(nil), wanted)
}

func checkExpectation(expected *storagev1.Expected) error {
	if expected.GetSize() > MaxBody {
		return tooLarge()
	}
	if value := expected.GetChecksum().GetValue(); value != "" {
		_, err := algorithms[expected.GetChecksum().GetAlgorithm()].decode(value)
		return err
	}
	return nil
}

func tooLarge() error {
	return fault.New(fault.Invalid, objects.EntityTooLarge, "One request may upload at most 5 GiB. Use a multipart upload.")
}

// checker counts and hashes what passes to a file. A hash that nobody asked for is nil.
type checker struct {
	file              io.Writer
	expected          *storagev1.Expected
	size              int64
	payload, checksum hash.Hash
}

func newChecker(file io.Writer, expected *storagev1.Expected) *checker {
	c := &checker{file: file, expected: expected}
	if len(expected.GetPayloadSha256()) > 0 {
		c.payload = sha256.New()
	}
	if newHash, ok := objects.Hashes[expected.GetChecksum().GetAlgorithm()]; ok {
		c.checksum = newHash()
	}
	return c
}

func (c *checker) hasSize() bool { return c.expected != nil && c.expected.Size != nil }

// Write implements io.Writer.
func (c *checker) Write(data []byte) (int, error) {
	c.size += int64(len(data))
	if c.hasSize() && c.size > c.expected.GetSize() {
		return 0, fault.New(fault.Invalid, objects.IncompleteBody, "The body is longer than the %d bytes that were announced.", c.expected.GetSize())
	}
	if c.size > MaxBody {
		return 0, tooLarge()
	}
	for _, each := range []hash.Hash{c.payload, c.checksum} {
		if each != nil {
			each.Write(data)
		}
	}
	return c.file.Write(data)
}

func (c *checker) finish(md5Sum []byte, wantedChecksum string) (Sums, error) {
	switch wantedMD5 := c.expected.GetMd5(); {
	case c.hasSize() && c.size != c.expected.GetSize():
		return Sums{}, fault.New(fault.Invalid, objects.IncompleteBody, "The body has %d bytes, but %d were announced.", c.size, c.expected.GetSize())
	case c.payload != nil && !bytes.Equal(c.payload.Sum(nil), c.expected.GetPayloadSha256()):
		return Sums{}, fault.New(fault.Invalid, objects.PayloadMismatch, "The SHA-256 of the body is %x, which is not what x-amz-content-sha256 says.", c.payload.Sum(nil))
	case len(wantedMD5) > 0 && !bytes.Equal(wantedMD5, md5Sum):
		return Sums{}, fault.New(fault.Invalid, objects.BadDigest, "The MD5 of the body is %s, which is not what Content-MD5 says.", base64.StdEncoding.EncodeToString(md5Sum))
	}
	sums := Sums{Size: c.size, ETag: hex.EncodeToString(md5Sum)}
	if c.checksum == nil {
		return sums, nil
	}
	sums.Checksum = &storagev1.Checksum{
		Algorithm: c.expected.GetChecksum().GetAlgorithm(),
		Type:      FullObject,
		Value:     base64.StdEncoding.EncodeToString(c.checksum.Sum(nil)),
	}
	return sums, Compare(sums.Checksum, wantedChecksum)
}
