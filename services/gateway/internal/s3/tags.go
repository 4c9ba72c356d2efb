package s3

import (
	"encoding/xml"
	"maps"
	"net/http"
	"slices"

	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
)

type tagging struct {
	XMLName xml.Name `xml:"Tagging"`
	TagSet  *tagSet
}

type tagSet struct {
	Tag []tag
}

type tag struct {
	Key, Value string
}

func (set *tagSet) byKey() (map[string]string, error) {
	tags := map[string]string{}
	for _, one := range set.Tag {
		if _, taken := tags[one.Key]; taken {
			return nil, badRequest(objects.InvalidTag, "The tag %q is given twice.", one.Key)
		}
		tags[one.Key] = one.Value
	}
	return tags, nil
}

func (r *request) readTags() (map[string]string, error) {
	var document tagging
	if err := r.readDocument(&document); err != nil {
		return nil, err
	}
	if document.TagSet == nil {
		return nil, malformedXML("The request's XML has no TagSet.")
	}
	return document.TagSet.byKey()
}

func (r *request) replyWithTags(tags map[string]string) error {
	set := &tagSet{}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		set.Tag = append(set.Tag, tag{key, tags[key]})
	}
	return r.reply("Tagging", tagging{TagSet: set})
}

func (s *server) getTags(r *request) error {
	selected, err := s.objects.Stat(r.ctx(), &storagev1.Selection{Name: r.name()})
	if err != nil {
		return err
	}
	return r.replyWithTags(selected.GetInfo().GetAttributes().GetTags())
}

func (s *server) putTags(r *request) error {
	tags, err := r.readTags()
	if err != nil {
		return err
	}
	if _, err := s.objects.SetObjectTags(r.ctx(), &storagev1.SetObjectTagsRequest{Name: r.name(), Tags: tags}); err != nil {
		return err
	}
	return r.done(http.StatusOK)
}

func (s *server) deleteTags(r *request) error {
	if _, err := s.objects.SetObjectTags(r.ctx(), &storagev1.SetObjectTagsRequest{Name: r.name()}); err != nil {
		return err
	}
	return r.done(http.StatusNoContent)
}

func (s *server) getBucketTags(r *request) error {
	bucket, err := s.bucket(r)
	if err != nil {
		return err
	}
	if len(bucket.GetTags()) == 0 {
		return Errorf(http.StatusNotFound, "NoSuchTagSet", "The bucket %s has no tags.", r.bucket)
	}
	return r.replyWithTags(bucket.GetTags())
}

func (s *server) putBucketTags(r *request) error {
	tags, err := r.readTags()
	if err != nil {
		return err
	}
	return s.setBucketTags(r, tags)
}

func (s *server) deleteBucketTags(r *request) error { return s.setBucketTags(r, nil) }

func (s *server) setBucketTags(r *request, tags map[string]string) error {
	if _, err := s.objects.SetBucketTags(r.ctx(), &storagev1.SetBucketTagsRequest{Bucket: r.bucket, Tags: tags}); err != nil {
		return err
	}
	return r.done(http.StatusNoContent)
}
