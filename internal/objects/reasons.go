package objects

// The reasons of the service's faults. Each is S3's error code, and has S3's HTTP status beside it.
const (
	NoSuchBucket            = "NoSuchBucket"              // 404
	NoSuchKey               = "NoSuchKey"                 // 404
	NoSuchUpload            = "NoSuchUpload"              // 404
	BucketAlreadyOwnedByYou = "BucketAlreadyOwnedByYou"   // 409
	BucketNotEmpty          = "BucketNotEmpty"            // 409
	AccessDenied            = "AccessDenied"              // 403
	PreconditionFailed      = "PreconditionFailed"        // 412
	InvalidRange            = "InvalidRange"              // 416
	InvalidPartNumber       = "InvalidPartNumber"         // 416
	InvalidBucketName       = "InvalidBucketName"         // 400, as are the rest
	InvalidArgument         = "InvalidArgument"           // also for a key that no file can have
	InvalidRequest          = "InvalidRequest"            // the request contradicts itself, or its upload
	KeyTooLong              = "KeyTooLongError"           // the key, or a name in it
	InvalidTag              = "InvalidTag"                // too many, too long, or with a character that S3 refuses
	MetadataTooLarge        = "MetadataTooLarge"          // over 2 KB
	BadDigest               = "BadDigest"                 // Content-MD5 or a checksum does not match
	PayloadMismatch         = "XAmzContentSHA256Mismatch" // x-amz-content-sha256 does not match
	IncompleteBody          = "IncompleteBody"            // the body has another size than was said
	EntityTooLarge          = "EntityTooLarge"            // over 5 GiB in one request
	EntityTooSmall          = "EntityTooSmall"            // a part under 5 MiB that is not the last
	InvalidPart             = "InvalidPart"               // missing, or with another ETag or checksum
	InvalidPartOrder        = "InvalidPartOrder"          // not in rising order
)
