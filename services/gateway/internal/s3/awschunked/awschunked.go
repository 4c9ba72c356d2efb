// Package awschunked decodes the aws-chunked encoding, in which S3's clients send a body
// that they sign, or take the checksum of, as they go:
//
//	SIZE[;chunk-signature=HEX] CRLF BYTES CRLF ... 0[;chunk-signature=HEX] CRLF [NAME:VALUE CRLF]... CRLF
//
// A chunk's bytes are handed out before its signature is checked, so they count only once Read gives io.EOF.
package awschunked

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"strconv"
	"strings"
)

const (
	maxTrailerLines  = 16
	trailerSignature = "x-amz-trailer-signature"
)

// ErrMalformed is wrapped by the errors about a body that breaks the encoding.
// One that only ends too soon gives io.ErrUnexpectedEOF.
var ErrMalformed = errors.New("the aws-chunked body is malformed")

// Verifier checks the signatures of a body. Each method is given the SHA-256 of what was signed.
type Verifier interface {
	VerifyChunk(sha256 []byte, signature string) error
	VerifyTrailer(sha256 []byte, signature string) error
}

// Reader gives the bytes of the chunks.
type Reader struct {
	source   *bufio.Reader
	verifier Verifier
	digest   hash.Hash

	signature string
	left      int64
	trailer   http.Header
	err       error
}

// NewReader decodes source. The verifier is nil for a body that is not signed.
func NewReader(source io.Reader, verifier Verifier) *Reader {
	return &Reader{source: bufio.NewReader(source), verifier: verifier, digest: sha256.New(), trailer: http.Header{}}
}

// Trailer holds the headers that followed the last chunk, once Read has given io.EOF.
func (r *Reader) Trailer() http.Header { return r.trailer }

// Read implements io.Reader.
func (r *Reader) Read(into []byte) (int, error) {
	if r.err == nil && r.left == 0 {
		r.err = r.beginChunk()
	}
	if r.err != nil {
		return 0, r.err
	}
	count, err := r.source.Read(into[:min(int64(len(into)), r.left)])
	r.left -= int64(count)
	if r.verifier != nil {
		r.digest.Write(into[:count])
	}
	if r.err = unexpected(err); r.err == nil && r.left == 0 {
		r.err = r.endChunk()
	}
	return count, r.err
}

// beginChunk gives io.EOF if the chunk is the last, and all that follows it is in order.
func (r *Reader) beginChunk() error {
	line, err := r.line()
	if err != nil {
		return unexpected(err)
	}
	digits, extension, _ := strings.Cut(line, ";")
	size, err := strconv.ParseUint(digits, 16, 63)
	if err != nil {
		return fmt.Errorf("%w: %.40q is not the size of a chunk", ErrMalformed, digits)
	}
	var signed bool
	if r.signature, signed = strings.CutPrefix(extension, "chunk-signature="); r.verifier != nil && !signed {
		return fmt.Errorf("%w: a chunk has no signature", ErrMalformed)
	}
	if r.left = int64(size); size > 0 {
		return nil
	}
	if err := r.verifyChunk(); err != nil {
		return err
	}
	if err := r.readTrailer(); err != nil {
		return err
	}
	return io.EOF
}

func (r *Reader) endChunk() error {
	line, err := r.line()
	if err != nil {
		return unexpected(err)
	}
	if line != "" {
		return fmt.Errorf("%w: a chunk is longer than it says", ErrMalformed)
	}
	return r.verifyChunk()
}

func (r *Reader) verifyChunk() error {
	if r.verifier == nil {
		return nil
	}
	defer r.digest.Reset()
	return r.verifier.VerifyChunk(r.digest.Sum(nil), r.signature)
}

// readTrailer reads to the end of the body, since clients differ in the empty lines that they put there.
func (r *Reader) readTrailer() error {
	var signature string
	for range maxTrailerLines {
		line, err := r.line()
		if errors.Is(err, io.EOF) {
			if r.verifier == nil || len(r.trailer) == 0 {
				return nil
			}
			return r.verifier.VerifyTrailer(r.digest.Sum(nil), signature)
		}
		if err != nil {
			return err
		}
		name, value, isHeader := strings.Cut(line, ":")
		name, value = strings.ToLower(name), strings.TrimSpace(value)
		switch {
		case line == "":
		case !isHeader:
			return fmt.Errorf("%w: %.40q follows the last chunk", ErrMalformed, line)
		case name == trailerSignature:
			signature = value
		default:
			r.trailer.Add(name, value)
			r.digest.Write([]byte(name + ":" + value + "\n"))
		}
	}
	return fmt.Errorf("%w: the trailer has more than %d lines", ErrMalformed, maxTrailerLines)
}

// line gives io.EOF only where the body ends between lines.
func (r *Reader) line() (string, error) {
	line, err := r.source.ReadSlice('\n')
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return "", fmt.Errorf("%w: a line is too long", ErrMalformed)
	case len(line) > 0:
		err = unexpected(err)
	}
	return strings.TrimRight(string(line), "\r\n"), err
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
