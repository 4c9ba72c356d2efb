// Package s3auth lets a request into S3 only if a key of the vault signed it and that key's policies allow it,
// and passes MinIO's admin calls to the vault. It remembers nothing, so a change of keys or policies holds from
// the next request on, and it never sees a secret key.
package s3auth

import (
	"context"
	"net/http"
	"strings"
	"time"

	"google.golang.org/grpc"

	"tarn/internal/s3policy"
	"tarn/internal/sigv4"
	vaultv1 "tarn/proto/tarn/vault/v1"
	"tarn/services/gateway/internal/s3"
)

// Keys is the gateway's view of the vault's S3 keys.
type Keys struct {
	vault vaultv1.S3KeyServiceClient
	// checked is false while any key is accepted for buckets and objects.
	checked bool
}

// New does not call the vault.
func New(vault grpc.ClientConnInterface, checked bool) *Keys {
	return &Keys{vault: vaultv1.NewS3KeyServiceClient(vault), checked: checked}
}

// RootDigest gives the SHA-256 of the root's access key, or "" while any key is accepted.
func (k *Keys) RootDigest(ctx context.Context) (string, error) {
	if !k.checked {
		return "", nil
	}
	root, err := k.vault.DescribeS3Root(ctx, &vaultv1.DescribeS3RootRequest{})
	return root.GetAccessKeySha256(), err
}

// Authenticate implements s3.Authorizer.
func (k *Keys) Authenticate(r *http.Request) (s3.Caller, error) {
	if !k.checked {
		return s3.Anyone{}, nil
	}
	claim, key, err := k.verify(r)
	if err != nil {
		return nil, err
	}
	rights, err := s3policy.NewRights(key.GetUser(), key.GetRoot(), key.GetPolicies(), key.GetLimit())
	return caller{rights: rights, chain: claim.Chain(key.GetSigningKey())}, err
}

func (k *Keys) verify(r *http.Request) (*sigv4.Claim, *vaultv1.FindS3KeyResponse, error) {
	claim, err := sigv4.Read(r)
	if err != nil {
		return nil, nil, err
	}
	key, err := k.vault.FindS3Key(r.Context(), &vaultv1.FindS3KeyRequest{Caller: k.callerOf(claim), Day: claim.Day, Region: claim.Region})
	if err != nil {
		return nil, nil, err
	}
	return claim, key, claim.Verify(r, key.GetSigningKey(), time.Now())
}

func (k *Keys) callerOf(claim *sigv4.Claim) *vaultv1.S3Caller {
	return &vaultv1.S3Caller{AccessKey: claim.AccessKey, MayStandIn: !k.checked}
}

// caller implements s3.Caller.
type caller struct {
	rights s3policy.Rights
	chain  *sigv4.Chain
}

func (c caller) Allow(_ context.Context, access s3.Access) error {
	request := s3policy.Request{Action: access.Action, Bucket: access.Bucket, Key: access.Key}
	if strings.HasPrefix(access.Action, "s3:ListBucket") {
		request.Listing = map[string]string{"prefix": access.Prefix, "delimiter": access.Delimiter}
	}
	return c.rights.Check(request)
}

func (c caller) VerifyChunk(sum []byte, signature string) error { return c.chain.Chunk(signature, sum) }

func (c caller) VerifyTrailer(sum []byte, signature string) error {
	return c.chain.Trailer(signature, sum)
}
