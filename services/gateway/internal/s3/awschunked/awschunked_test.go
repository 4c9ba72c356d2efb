package awschunked

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

var errForged = errors.New("wrong signature")

// digests takes a digest in hexadecimal for its signature.
type digests struct{}

func (digests) VerifyChunk(sum []byte, signature string) error {
	if fmt.Sprintf("%x", sum) != signature {
		return errForged
	}
	return nil
}

func (d digests) VerifyTrailer(sum []byte, signature string) error {
	return d.VerifyChunk(sum, signature)
}

func sign(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func signedChunk(text string) string {
	return fmt.Sprintf("%x;chunk-signature=%s\r\n%s", len(text), sign(text), text)
}

func TestDecoding(t *testing.T) {
	signed := signedChunk("one\r\n") + "\r\n" + signedChunk("two") + "\r\n" + signedChunk("")
	trailer := "x-sum:5\r\nx-amz-trailer-signature:" + sign("x-sum:5\n") + "\r\n\r\n"
	for name, test := range map[string]struct {
		body     string
		verifier Verifier
		sum      string
		err      error
	}{
		"unsigned":             {body: "5\r\none\r\n\r\n3\r\ntwo\r\n0\r\nX-Sum: 5\r\n\r\n", sum: "5"},
		"signed":               {body: signed + "\r\n", verifier: digests{}},
		"signed trailer":       {body: signed + trailer, verifier: digests{}, sum: "5"},
		"bare line feed":       {body: signed + strings.Replace(trailer, "\r\n", "\n\r\n", 1), verifier: digests{}, sum: "5"},
		"changed chunk":        {body: strings.Replace(signed, "two", "too", 1), verifier: digests{}, err: errForged},
		"changed trailer":      {body: signed + strings.Replace(trailer, ":5", ":6", 1), verifier: digests{}, err: errForged},
		"unsigned trailer":     {body: signed + "x-sum:5\r\n\r\n", verifier: digests{}, err: errForged},
		"no signature":         {body: "3\r\none\r\n0\r\n\r\n", verifier: digests{}, err: ErrMalformed},
		"negative size":        {body: "-3\r\none\r\n0\r\n\r\n", err: ErrMalformed},
		"huge size":            {body: "ffffffffffffffff\r\none", err: ErrMalformed},
		"long chunk":           {body: "2\r\none\r\n0\r\n\r\n", err: ErrMalformed},
		"endless line":         {body: strings.Repeat("0", 1<<16), err: ErrMalformed},
		"endless trailer":      {body: "0\r\n" + strings.Repeat("a:b\r\n", 100), err: ErrMalformed},
		"chunk after the last": {body: "0\r\n\r\n3\r\none\r\n", err: ErrMalformed},
	} {
		reader := NewReader(iotest.OneByteReader(strings.NewReader(test.body)), test.verifier)
		got, err := io.ReadAll(reader)
		if !errors.Is(err, test.err) || (err == nil && (string(got) != "one\r\ntwo" || reader.Trailer().Get("x-sum") != test.sum)) {
			t.Errorf("%s: got %q, %v, %v", name, got, reader.Trailer(), err)
		}
	}
}

func TestBodyCutBeforeItsLastChunkIsAnError(t *testing.T) {
	const body = "3\r\none\r\n10\r\n0123456789abcdef\r\n0\r\n"
	for length := range len(body) {
		if got, err := io.ReadAll(NewReader(strings.NewReader(body[:length]), nil)); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%q: got %q, %v", body[:length], got, err)
		}
	}
}
