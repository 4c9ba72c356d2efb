package objects

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"tarn/internal/fault"
)

var (
	bucketName = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`)
	// Paths that start with these belong to other protocols on the same port.
	reservedNames = []string{"api", "mcp", "minio", "oidc"}
	// S3 keeps these for itself.
	reservedStarts = []string{"xn--", "sthree-", "amzn-s3-demo-"}
	reservedEnds   = []string{"-s3alias", "--ol-s3", ".mrap", "--x-s3", "--table-s3"}
)

// CheckBucket refuses a name that no bucket can have.
func CheckBucket(name string) error {
	if problem := bucketProblem(name); problem != "" {
		return fault.New(fault.Invalid, InvalidBucketName, "The bucket name %.80q is not valid: %s.", name, problem)
	}
	return nil
}

func bucketProblem(name string) string {
	_, notAddress := netip.ParseAddr(name)
	switch {
	case !bucketName.MatchString(name):
		return "it must be 3 to 63 lower-case letters, digits, dots and hyphens, with a letter or a digit at each end"
	case strings.Contains(name, "..") || strings.Contains(name, ".-") || strings.Contains(name, "-."):
		return "a dot must stand between letters or digits"
	case notAddress == nil:
		return "it must not look like an IP address"
	case slices.Contains(reservedNames, name):
		return "Tarn serves another protocol under that path"
	case slices.ContainsFunc(reservedStarts, func(start string) bool { return strings.HasPrefix(name, start) }),
		slices.ContainsFunc(reservedEnds, func(end string) bool { return strings.HasSuffix(name, end) }):
		return "S3 reserves names that start or end so"
	}
	return ""
}
