// Package keyspace maps S3's buckets and keys to the folders and files of the lake.
//
// A key has exactly one path, inside its bucket, or is refused. No symbolic link
// is followed, and no file answers to another spelling than its own, even where
// the file system would let it. A folder counts only for the keys in it.
package keyspace

import (
	"strings"
	"unicode/utf8"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	"tarn/services/storage/internal/store"
)

const maxKey = 1024

// Name is a key in a bucket. One that Parse gave can be a file's. With no key it is the bucket itself.
type Name struct{ Bucket, Key string }

// Parse checks an object's name.
func Parse(bucket, key string) (Name, error) {
	if err := objects.CheckBucket(bucket); err != nil {
		return Name{}, err
	}
	return Name{bucket, key}, checkKey(key)
}

func checkKey(key string) error {
	if len(key) > maxKey {
		return fault.New(fault.Invalid, objects.KeyTooLong, "The key that starts with %.60q is longer than %d bytes.", key, maxKey)
	}
	if !utf8.ValidString(key) || strings.ContainsRune(key, 0) {
		return Unfit(key, "it must be UTF-8 text without a NUL character")
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(key, "/"), "/") {
		switch {
		case name == "":
			return Unfit(key, "it must not be empty, start with a slash, or have two slashes in a row")
		case name == "." || name == "..":
			return Unfit(key, `no name in it may be "." or ".."`)
		case len(name) > store.MaxName:
			return fault.New(fault.Invalid, objects.KeyTooLong,
				"Tarn keeps an object as a file, so a key may have at most %d bytes between slashes. The name that starts with %.60q has more.", store.MaxName, name)
		}
	}
	return nil
}

// Unfit reports a key that cannot be a file's name.
func Unfit(key, why string) error {
	return fault.New(fault.Invalid, objects.InvalidArgument, "Tarn keeps an object as a file, and cannot keep one under the key %q: %s.", key, why)
}

// IsMarker reports whether the name is a folder's.
func (n Name) IsMarker() bool { return n.Key == "" || strings.HasSuffix(n.Key, "/") }

// Path is the file or the folder.
func (n Name) Path() lake.Path { return lake.Path(strings.TrimSuffix(n.String(), "/")) }

// Folder is the name of the folder that holds n.
func (n Name) Folder() Name {
	return Name{n.Bucket, n.Key[:strings.LastIndex(strings.TrimSuffix(n.Key, "/"), "/")+1]}
}

// Child is the name of an entry of the folder n.
func (n Name) Child(name string) Name { return Name{n.Bucket, n.Key + name} }

func (n Name) String() string { return n.Bucket + "/" + n.Key }

// IsSystem reports whether the name is in the reserved bucket.
func (n Name) IsSystem() bool { return n.Bucket == string(lake.System) }

// ChecksumFile names the file in which Hadoop keeps the checksums of n.
func (n Name) ChecksumFile() Name { return n.Folder().Child("." + n.Path().Base() + ".crc") }

// isWorkFile reports whether a file is one of Hadoop's checksums, or a commit that has yet to get its name.
func (n Name) isWorkFile() bool {
	folder, name := "", n.Key
	if slash := strings.LastIndexByte(n.Key, '/'); slash >= 0 {
		folder, name = n.Key[:slash], n.Key[slash+1:]
	}
	inLog := strings.HasSuffix(folder, "_delta_log")
	if strings.HasPrefix(name, ".") {
		return inLog || strings.HasSuffix(name, ".crc")
	}
	return inLog && (strings.Contains(name, "#") || strings.HasSuffix(name, ".tmp"))
}
