package s3

import (
	"cmp"

	storagev1 "tarn/proto/tarn/storage/v1"
)

type listedUpload struct {
	Key               keyText
	UploadID          string `xml:"UploadId"`
	Initiator, Owner  *owner
	StorageClass      string
	Initiated         string `xml:",omitempty"`
	ChecksumAlgorithm string `xml:",omitempty"`
	ChecksumType      string `xml:",omitempty"`
}

func describeUpload(upload *storagev1.Multipart) listedUpload {
	return listedUpload{
		Key: keyText(upload.GetRef().GetName().GetKey()), UploadID: upload.GetRef().GetId(), Initiator: tarn, Owner: tarn, StorageClass: storageClass,
		ChecksumAlgorithm: algorithmName(upload.GetChecksum()), ChecksumType: typeName(upload.GetChecksum()),
	}
}

type uploadsResult struct {
	Bucket             string
	KeyMarker          keyText
	UploadIDMarker     string `xml:"UploadIdMarker"`
	NextKeyMarker      keyText
	NextUploadIDMarker string `xml:"NextUploadIdMarker"`
	MaxUploads         int32
	listing
	Upload []listedUpload
}

func (s *server) listUploads(r *request) (err error) {
	result := uploadsResult{Bucket: r.bucket, UploadIDMarker: r.query.Get("upload-id-marker")}
	if result.listing, err = r.newListing(); err != nil {
		return err
	}
	if result.MaxUploads, err = r.limit("max-uploads"); err != nil {
		return err
	}
	reply, err := s.objects.ListMultiparts(r.ctx(), &storagev1.ListMultipartsRequest{
		Bucket: r.bucket, Prefix: r.query.Get("prefix"), Delimiter: r.query.Get("delimiter"),
		AfterKey: r.query.Get("key-marker"), AfterId: result.UploadIDMarker, Limit: result.MaxUploads,
	})
	if err != nil {
		return err
	}
	result.KeyMarker, result.IsTruncated = result.encode(r.query.Get("key-marker")), reply.GetNextKey() != ""
	result.NextKeyMarker, result.NextUploadIDMarker = result.encode(reply.GetNextKey()), reply.GetNextId()
	result.addPrefixes(reply.GetCommonPrefixes())
	for _, upload := range reply.GetUploads() {
		listed := describeUpload(upload)
		listed.Key, listed.Initiated = result.encode(string(listed.Key)), timestamp(upload.GetCreatedMs())
		result.Upload = append(result.Upload, listed)
	}
	return r.reply("ListMultipartUploadsResult", result)
}

type partsResult struct {
	Bucket string
	listedUpload
	PartNumberMarker     int32
	NextPartNumberMarker int32
	MaxParts             int32
	IsTruncated          bool
	Part                 []listedPart
}

type listedPart struct {
	PartNumber   int32
	LastModified string
	ETag         string
	Size         int64
	Checksum     *element
}

func (s *server) listParts(r *request) (err error) {
	result := partsResult{Bucket: r.bucket}
	if result.PartNumberMarker, err = wholeNumber("part-number-marker", cmp.Or(r.query.Get("part-number-marker"), "0")); err != nil {
		return err
	}
	if result.MaxParts, err = r.limit("max-parts"); err != nil {
		return err
	}
	reply, err := s.objects.ListParts(r.ctx(), &storagev1.ListPartsRequest{Upload: r.upload(), After: result.PartNumberMarker, Limit: result.MaxParts})
	if err != nil {
		return err
	}
	result.listedUpload, result.IsTruncated = describeUpload(reply.GetUpload()), reply.GetTruncated()
	for _, part := range reply.GetParts() {
		result.NextPartNumberMarker = part.GetNumber()
		result.Part = append(result.Part, listedPart{
			PartNumber: part.GetNumber(), LastModified: timestamp(part.GetModifiedMs()), ETag: quoted(part.GetEtag()),
			Size: part.GetSize(), Checksum: elementOf(part.GetChecksum()),
		})
	}
	return r.reply("ListPartsResult", result)
}
