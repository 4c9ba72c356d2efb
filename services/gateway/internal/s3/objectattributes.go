package s3

import (
	"cmp"
	"strings"

	storagev1 "tarn/proto/tarn/storage/v1"
)

type attributesResult struct {
	ETag         string `xml:",omitempty"`
	Checksum     *wholeChecksum
	ObjectParts  *objectParts
	StorageClass string `xml:",omitempty"`
	ObjectSize   *int64
}

type wholeChecksum struct {
	Value        *element
	ChecksumType string
}

type objectParts struct {
	PartsCount           int
	PartNumberMarker     int32
	NextPartNumberMarker int32
	MaxParts             int32
	IsTruncated          bool
	Part                 []objectPart
}

type objectPart struct {
	PartNumber int32
	Size       int64
	Checksum   *element
}

func (s *server) getAttributes(r *request) error {
	selected, err := s.objects.Stat(r.ctx(), &storagev1.Selection{Name: r.name()})
	if err != nil {
		return err
	}
	info := selected.GetInfo()
	var result attributesResult
	for name := range strings.SplitSeq(strings.Join(r.header.Values("X-Amz-Object-Attributes"), ","), ",") {
		switch strings.TrimSpace(name) {
		case "ETag":
			result.ETag = info.GetEtag()
		case "StorageClass":
			result.StorageClass = storageClass
		case "ObjectSize":
			result.ObjectSize = new(info.GetSize())
		case "Checksum":
			if value := elementOf(info.GetChecksum()); value != nil {
				// Here S3 leaves out the number of parts.
				value.Text, _, _ = strings.Cut(value.Text, "-")
				result.Checksum = &wholeChecksum{Value: value, ChecksumType: typeName(info.GetChecksum())}
			}
		case "ObjectParts":
			if result.ObjectParts, err = r.pageOfParts(info.GetParts()); err != nil {
				return err
			}
		default:
			return invalidArgument("x-amz-object-attributes must list ETag, Checksum, ObjectParts, StorageClass or ObjectSize, and has %q.", name)
		}
	}
	r.Header("Last-Modified", lastModified(info))
	return r.reply("GetObjectAttributesResponse", result)
}

func (r *request) pageOfParts(parts []*storagev1.PartInfo) (*objectParts, error) {
	after, err := wholeNumber("x-amz-part-number-marker", cmp.Or(r.header.Get("X-Amz-Part-Number-Marker"), "0"))
	if err != nil {
		return nil, err
	}
	limit, err := wholeNumber("x-amz-max-parts", cmp.Or(r.header.Get("X-Amz-Max-Parts"), "1000"))
	if err != nil || len(parts) == 0 {
		return nil, err
	}
	rest := parts[min(int(after), len(parts)):]
	page := &objectParts{PartsCount: len(parts), PartNumberMarker: after, MaxParts: limit, IsTruncated: len(rest) > int(limit)}
	for _, part := range rest[:min(int(limit), len(rest))] {
		page.Part = append(page.Part, objectPart{PartNumber: part.GetNumber(), Size: part.GetSize(), Checksum: elementOf(part.GetChecksum())})
		page.NextPartNumberMarker = part.GetNumber()
	}
	return page, nil
}
