package sigv4

import "encoding/hex"

// ofNothing is the SHA-256 of no bytes, which stands for a chunk's headers.
const ofNothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

// Chain checks the signatures of a streamed body, in order. Each covers the one before, so no chunk can be
// changed, dropped or moved.
type Chain struct {
	claim      *Claim
	signingKey []byte
	previous   string
}

// Chain begins at the request's own signature.
func (c *Claim) Chain(signingKey []byte) *Chain {
	return &Chain{claim: c, signingKey: signingKey, previous: c.signature}
}

// Chunk checks the next chunk, given the SHA-256 of its data. The last, empty one is signed too.
func (c *Chain) Chunk(signature string, sum []byte) error {
	if !c.claim.signs(c.signingKey, signature, algorithm+"-PAYLOAD", c.previous, ofNothing, hex.EncodeToString(sum)) {
		return mismatch("A chunk's signature")
	}
	c.previous = signature
	return nil
}

// Trailer checks the headers after the last chunk, given the SHA-256 of their "name:value\n" lines.
func (c *Chain) Trailer(signature string, sum []byte) error {
	if !c.claim.signs(c.signingKey, signature, algorithm+"-TRAILER", c.previous, hex.EncodeToString(sum)) {
		return mismatch("The trailer's signature")
	}
	return nil
}
