package s3

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"tarn/internal/fault"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/gateway/internal/s3/awschunked"
)

// body is a request's content, decoded, and what the client says of it. Whoever reads it compares the two.
type body struct {
	request *http.Request
	source  io.Reader
	// chunks is nil unless the body is aws-chunked.
	chunks   *awschunked.Reader
	expected *storagev1.Expected
	// trailer is the checksum that is to follow the body. Its value is known once Read gives io.EOF.
	trailer *storagev1.Checksum
}

// openBody reads nothing yet, so that a client which waits for "100 Continue" learns of a refusal first.
func openBody(r *request) (*body, error) {
	b := &body{request: r.Request, source: r.Request.Body, expected: &storagev1.Expected{}}
	if r.Request.ContentLength >= 0 {
		b.expected.Size = new(r.Request.ContentLength)
	}
	if err := b.takePayloadHash(r); err != nil {
		return nil, err
	}
	var err error
	if claimed := r.header.Values("Content-Md5"); len(claimed) > 0 {
		if b.expected.Md5, err = base64.StdEncoding.DecodeString(claimed[0]); err != nil || len(b.expected.GetMd5()) != md5.Size {
			return nil, badRequest("InvalidDigest", "The Content-MD5 %q is not an MD5 digest in base64.", claimed[0])
		}
	}
	if b.expected.Checksum, err = checksumIn(r.header); err != nil {
		return nil, err
	}
	// JavaScript's SDK puts the checksum of an empty body in each link that it makes, and S3 overlooks it.
	if sent := b.expected.GetChecksum(); sent != nil && r.Request.Header.Get(checksumHeader+algorithmName(sent)) == "" && isChecksumOf(sent, nil) {
		b.expected.Checksum = nil
	}
	return b, b.expectTrailer(r.header.Get("X-Amz-Trailer"))
}

// openContent is openBody for an object or a part, whose size S3 must be told.
func openContent(r *request) (*body, error) {
	if r.header.Get("Content-Range") != "" {
		return nil, fault.NotImplemented("the header Content-Range in an upload")
	}
	b, err := openBody(r)
	if err != nil {
		return nil, err
	}
	if b.expected.Size == nil {
		return nil, Errorf(http.StatusLengthRequired, "MissingContentLength", "An upload needs Content-Length, or x-amz-decoded-content-length if it is aws-chunked.")
	}
	if b.expected.GetChecksum() != nil {
		return b, nil
	}
	if r.header.Get("X-Amz-Sdk-Checksum-Algorithm") != "" && !isPresigned(r.Request) {
		return nil, invalidRequest("x-amz-sdk-checksum-algorithm needs an x-amz-checksum-* or x-amz-trailer header.")
	}
	b.expected.Checksum, err = r.wantedChecksum()
	return b, err
}

func (b *body) takePayloadHash(r *request) error {
	switch claimed := r.header.Get("X-Amz-Content-Sha256"); claimed {
	case "", "UNSIGNED-PAYLOAD":
		// An anonymous client marks its chunks only so.
		if strings.Contains(r.header.Get("Content-Encoding"), chunkedEncoding) {
			return b.decodeChunks(r, nil)
		}
	case "STREAMING-UNSIGNED-PAYLOAD-TRAILER":
		return b.decodeChunks(r, nil)
	case "STREAMING-AWS4-HMAC-SHA256-PAYLOAD", "STREAMING-AWS4-HMAC-SHA256-PAYLOAD-TRAILER":
		return b.decodeChunks(r, r.caller)
	default:
		if strings.HasPrefix(claimed, "STREAMING-") {
			return fault.NotImplemented("bodies sent as %q", claimed)
		}
		sum, err := hex.DecodeString(claimed)
		if err != nil || len(sum) != sha256.Size {
			return invalidArgument("x-amz-content-sha256 must be UNSIGNED-PAYLOAD, a streaming form or a SHA-256 in hexadecimal.")
		}
		b.expected.PayloadSha256 = sum
	}
	return nil
}

func (b *body) decodeChunks(r *request, verifier awschunked.Verifier) error {
	b.chunks = awschunked.NewReader(b.source, verifier)
	b.source, b.expected.Size = b.chunks, nil
	if text := r.header.Get("X-Amz-Decoded-Content-Length"); text != "" {
		size, err := strconv.ParseUint(text, 10, 63)
		if err != nil {
			return invalidArgument("x-amz-decoded-content-length must be a number of bytes, and is %q.", text)
		}
		b.expected.Size = new(int64(size))
	}
	return nil
}

func (b *body) expectTrailer(name string) error {
	if name == "" {
		return nil
	}
	if b.chunks == nil || b.expected.GetChecksum() != nil {
		return invalidRequest("x-amz-trailer needs an aws-chunked body, and no other checksum.")
	}
	suffix, ok := strings.CutPrefix(strings.ToLower(name), checksumHeader)
	if !ok || suffix == "" {
		return invalidRequest("x-amz-trailer must name a checksum, and is %q.", name)
	}
	algorithm, err := algorithmNamed(suffix)
	b.expected.Checksum, b.trailer = &storagev1.Checksum{Algorithm: algorithm}, &storagev1.Checksum{Algorithm: algorithm}
	return err
}

// content gives the body as the storage service's client takes it.
func (b *body) content() objects.Body {
	if b.trailer == nil {
		return objects.Body{Reader: b}
	}
	return objects.Body{Reader: b, Trailer: b.trailer.GetValue}
}

// Read implements io.Reader.
func (b *body) Read(into []byte) (int, error) {
	// The client is now told to send, so after a refusal the router must take in the rest.
	b.request.Header.Del("Expect")
	count, err := b.source.Read(into)
	switch {
	case err == io.EOF && b.chunks != nil:
		return count, b.takeTrailer(b.chunks.Trailer())
	case err != nil && err != io.EOF:
		return count, blameClient(err)
	}
	return count, err
}

// takeTrailer gives io.EOF if the trailer has what was promised, and no more.
func (b *body) takeTrailer(trailer http.Header) error {
	if b.trailer == nil && len(trailer) == 0 {
		return io.EOF
	}
	sent, err := checksumIn(trailer)
	if err != nil {
		return err
	}
	if sent == nil || len(trailer) > 1 || sent.GetAlgorithm() != b.trailer.GetAlgorithm() {
		return badRequest("MalformedTrailerError", "The body's trailer must have the one checksum that x-amz-trailer names.")
	}
	b.trailer.Value = sent.GetValue()
	return io.EOF
}

// blameClient explains a body that could not be read, unless its signature has been refused already.
func blameClient(err error) error {
	_, refused := errors.AsType[*Error](err)
	if _, failed := errors.AsType[*fault.Error](err); refused || failed {
		return err
	}
	return badRequest(objects.IncompleteBody, "The body could not be read to its end: %v.", err)
}
