package s3

import (
	"encoding/base64"
	"encoding/xml"
	"net/http"
	"slices"
	"strings"

	"tarn/internal/fault"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

const (
	checksumHeader  = "x-amz-checksum-"
	checksumElement = "Checksum"
	// The names of the two enumerations are S3's, after these.
	algorithmPrefix = "CHECKSUM_ALGORITHM_"
	typePrefix      = "CHECKSUM_TYPE_"
)

// checksumOptions begin as the header of a checksum does, and are none.
var checksumOptions = []string{"algorithm", "mode", "type"}

// isChecksumOf reports whether data has the checksum.
func isChecksumOf(checksum *storagev1.Checksum, data []byte) bool {
	digest := objects.Hashes[checksum.GetAlgorithm()]()
	digest.Write(data)
	return base64.StdEncoding.EncodeToString(digest.Sum(nil)) == checksum.GetValue()
}

// algorithmNamed gives the unspecified algorithm for no name.
func algorithmNamed(name string) (storagev1.ChecksumAlgorithm, error) {
	algorithm := storagev1.ChecksumAlgorithm_value[algorithmPrefix+strings.ToUpper(name)]
	if algorithm == 0 && name != "" {
		return 0, fault.NotImplemented("the checksum algorithm %q", name)
	}
	return storagev1.ChecksumAlgorithm(algorithm), nil
}

func checksumTypeIn(header http.Header) (storagev1.ChecksumType, error) {
	name := header.Get("X-Amz-Checksum-Type")
	checksumType := storagev1.ChecksumType_value[typePrefix+name]
	if checksumType == 0 && name != "" {
		return 0, invalidRequest("x-amz-checksum-type must be COMPOSITE or FULL_OBJECT, and is %q.", name)
	}
	return storagev1.ChecksumType(checksumType), nil
}

// wantedChecksum gives the algorithm and the type that an upload asks for, or nil.
func (r *request) wantedChecksum() (*storagev1.Checksum, error) {
	algorithm, err := algorithmNamed(r.header.Get("X-Amz-Checksum-Algorithm"))
	if err != nil {
		return nil, err
	}
	checksumType, err := checksumTypeIn(r.header)
	switch {
	case err != nil:
		return nil, err
	case algorithm != 0:
		return &storagev1.Checksum{Algorithm: algorithm, Type: checksumType}, nil
	case checksumType != 0:
		return nil, invalidRequest("x-amz-checksum-type needs x-amz-checksum-algorithm.")
	}
	return nil, nil
}

func algorithmName(checksum *storagev1.Checksum) string {
	if checksum.GetAlgorithm() == 0 {
		return ""
	}
	return strings.TrimPrefix(checksum.GetAlgorithm().String(), algorithmPrefix)
}

func typeName(checksum *storagev1.Checksum) string {
	if checksum.GetType() == 0 {
		return ""
	}
	return strings.TrimPrefix(checksum.GetType().String(), typePrefix)
}

// checksumIn finds the one checksum that headers may carry, or nil.
func checksumIn(header http.Header) (*storagev1.Checksum, error) {
	var found *storagev1.Checksum
	for key, values := range header {
		name, ok := strings.CutPrefix(strings.ToLower(key), checksumHeader)
		if !ok || slices.Contains(checksumOptions, name) {
			continue
		}
		if found != nil || len(values) > 1 {
			return nil, invalidRequest("Expecting a single x-amz-checksum- header.")
		}
		if name == "" || values[0] == "" || !isASCII(values[0]) {
			return nil, invalidRequest("Value for %s header is invalid.", strings.ToLower(key))
		}
		algorithm, err := algorithmNamed(name)
		if err != nil {
			return nil, err
		}
		found = &storagev1.Checksum{Algorithm: algorithm, Value: values[0]}
	}
	return found, nil
}

// setChecksum puts a checksum, which may be absent, in the reply's headers.
func (r *request) setChecksum(checksum *storagev1.Checksum) {
	if checksum.GetValue() != "" {
		r.Header(checksumHeader+algorithmName(checksum), checksum.GetValue())
		r.Header("X-Amz-Checksum-Type", typeName(checksum))
	}
}

// elementOf gives a checksum as it stands in a document, or nil.
func elementOf(checksum *storagev1.Checksum) *element {
	if checksum.GetValue() == "" {
		return nil
	}
	return &element{XMLName: xml.Name{Local: checksumElement + algorithmName(checksum)}, Text: checksum.GetValue()}
}
