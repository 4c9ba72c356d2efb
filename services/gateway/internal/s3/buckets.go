package s3

import (
	"cmp"
	"encoding/xml"
	"net/http"
	"strings"

	"tarn/internal/fault"
	storagev1 "tarn/proto/tarn/storage/v1"
)

type bucketsResult struct {
	Owner             *owner
	Buckets           struct{ Bucket []listedBucket }
	ContinuationToken string `xml:",omitempty"`
	Prefix            string `xml:",omitempty"`
}

type listedBucket struct {
	Name         string
	CreationDate string
	BucketRegion string
}

func (s *server) listBuckets(r *request) error {
	limit, err := wholeNumber("max-buckets", cmp.Or(r.query.Get("max-buckets"), "10000"))
	if err != nil || limit == 0 {
		return invalidArgument("max-buckets must be an integer between 1 and 10000.")
	}
	reply, err := s.objects.ListBuckets(r.ctx(), &storagev1.ListBucketsRequest{})
	if err != nil {
		return err
	}
	result := bucketsResult{Owner: tarn, Prefix: r.query.Get("prefix")}
	inRegion := cmp.Or(r.query.Get("bucket-region"), region) == region
	var listed []listedBucket
	for _, bucket := range reply.GetBuckets() {
		if name := bucket.GetName(); inRegion && name > r.query.Get("continuation-token") && strings.HasPrefix(name, result.Prefix) {
			listed = append(listed, listedBucket{Name: name, CreationDate: timestamp(bucket.GetCreatedMs()), BucketRegion: region})
		}
	}
	if len(listed) > int(limit) {
		listed, result.ContinuationToken = listed[:limit], listed[limit-1].Name
	}
	result.Buckets.Bucket = listed
	return r.reply("ListAllMyBucketsResult", result)
}

type bucketConfiguration struct {
	XMLName xml.Name `xml:"CreateBucketConfiguration"`
	// A region has no meaning on a laptop.
	LocationConstraint string
	Tags               tagSet
	Others             []element `xml:",any"`
}

func (s *server) createBucket(r *request) error {
	var configuration bucketConfiguration
	if r.Request.ContentLength != 0 {
		if err := r.readDocument(&configuration); err != nil {
			return err
		}
	}
	if len(configuration.Others) > 0 {
		return fault.NotImplemented("%s in CreateBucket", configuration.Others[0].XMLName.Local)
	}
	tags, err := configuration.Tags.byKey()
	if err != nil {
		return err
	}
	if _, err := s.objects.CreateBucket(r.ctx(), &storagev1.CreateBucketRequest{Bucket: r.bucket, Tags: tags}); err != nil {
		return err
	}
	r.Header("Location", "/"+r.bucket)
	return r.done(http.StatusOK)
}

func (s *server) deleteBucket(r *request) error {
	if _, err := s.objects.DeleteBucket(r.ctx(), &storagev1.DeleteBucketRequest{Bucket: r.bucket}); err != nil {
		return err
	}
	return r.done(http.StatusNoContent)
}

func (s *server) bucket(r *request) (*storagev1.Bucket, error) {
	reply, err := s.objects.GetBucket(r.ctx(), &storagev1.GetBucketRequest{Bucket: r.bucket})
	return reply.GetBucket(), err
}

func (s *server) headBucket(r *request) error {
	if _, err := s.bucket(r); err != nil {
		return err
	}
	r.Header("X-Amz-Bucket-Region", region)
	return r.done(http.StatusOK)
}
