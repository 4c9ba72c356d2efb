package lake

import (
	"context"
	"strings"

	"tarn/internal/fault"
)

// Mapped holds a folder for each bucket that lies on another S3 server, with copies of the objects last read.
const Mapped Path = Private + "/mapped"

// Remote is a bucket on another S3 server. A key is a path from its top, and "" is the top itself.
type Remote interface {
	// Fetch makes the copy of an object, or of all that lies in a folder, equal to what the
	// server has now. The copies stay at least until ctx ends.
	Fetch(ctx context.Context, key string) error
	// Probe says what the server has at a key, and copies nothing.
	Probe(ctx context.Context, key string) (exists, isFolder bool, err error)
}

// Map makes a bucket's name stand for a remote one. Call it before the lake is used.
func (d *Disk) Map(bucket string, remote Remote) {
	if d.remotes == nil {
		d.remotes = map[string]Remote{}
	}
	d.remotes[bucket] = remote
}

// Bucket splits a path into the name of its bucket and its key.
func (p Path) Bucket() (bucket, key string) {
	bucket, key, _ = strings.Cut(strings.TrimPrefix(string(p), string(Mapped)+"/"), "/")
	return bucket, key
}

// InBucket gives the path of s3://BUCKET/KEY, and refuses any other location. Unlike Resolve, it fetches nothing.
func (d *Disk) InBucket(location string) (Path, error) {
	scheme, rest, _ := strings.Cut(location, ":")
	switch strings.ToLower(scheme) {
	case "s3", "s3a", "s3n":
	case "abfss", "azure", "gs", "gcs", "r2", "s3compat", "s3china", "s3gov":
		return "", fault.NotImplemented("locations with the scheme %q", scheme)
	default:
		return "", fault.Invalidf("The URL %q must have the form s3://BUCKET/PATH.", location)
	}
	p, err := resolveBucket(location, rest)
	if bucket, _ := p.Bucket(); err == nil && d.remotes[bucket] != nil {
		return Mapped.Join(string(p)), nil
	}
	return p, err
}

func (d *Disk) remoteOf(p Path) (remote Remote, key string, err error) {
	bucket, key := p.Bucket()
	if remote = d.remotes[bucket]; remote == nil {
		err = fault.New(fault.Precondition, "", "The bucket %s lies on another S3 server, and Tarn was started without its --map-bucket.", bucket)
	}
	return remote, key, err
}

// Fetch brings a file or folder of a mapped bucket up to date, and keeps it until ctx ends. For any other it does nothing.
func Fetch(ctx context.Context, files FS, p Path) error {
	disk, ok := files.(*Disk)
	if !ok || !isMapped(p) {
		return nil
	}
	remote, key, err := disk.remoteOf(p)
	if err != nil {
		return err
	}
	return remote.Fetch(ctx, key)
}

// Peek says what lies at a path, without fetching it.
func (d *Disk) Peek(ctx context.Context, p Path) (exists, isFolder bool, err error) {
	if isMapped(p) {
		remote, key, err := d.remoteOf(p)
		if err != nil {
			return false, false, err
		}
		return remote.Probe(ctx, key)
	}
	info, err := d.Stat(p)
	if IsMissing(err) {
		return false, false, nil
	}
	return err == nil, err == nil && info.IsDir(), err
}

// BucketFolder gives the top of the bucket that p lies in.
func (p Path) BucketFolder() Path {
	bucket, _ := p.Bucket()
	if isMapped(p) {
		return Mapped.Join(bucket)
	}
	return Path(bucket)
}

// CheckBucket fails with a NotFound fault if the bucket of a path does not exist.
func (d *Disk) CheckBucket(ctx context.Context, p Path) error {
	_, isFolder, err := d.Peek(ctx, p.BucketFolder())
	if bucket, _ := p.Bucket(); err == nil && !isFolder {
		return fault.New(fault.NotFound, "", "The bucket %s does not exist.", bucket)
	}
	return err
}

// CheckWritable refuses a path in a mapped bucket, where a change would reach only the copy.
func CheckWritable(paths ...Path) error {
	for _, p := range paths {
		if isMapped(p) {
			bucket, _ := p.Bucket()
			return fault.NotImplemented("writing to the bucket %s, which is mapped to another S3 server", bucket)
		}
	}
	return nil
}

func isMapped(p Path) bool { return strings.HasPrefix(string(p), string(Mapped)+"/") }
