package s3

import (
	"net/http"

	storagev1 "tarn/proto/tarn/storage/v1"
)

// feature is something that a bucket may have in S3, and never has in Tarn. Clients read these
// in passing, so a read gets S3's answer for a bucket without it. Setting one is not implemented.
type feature struct {
	selector, name, action string
	// root names the empty document that says so, where S3 gives no error with the code absent.
	root, absent string
}

var features = []feature{
	{selector: "versioning", name: "GetBucketVersioning", action: "s3:GetBucketVersioning", root: "VersioningConfiguration"},
	{selector: "notification", name: "GetBucketNotificationConfiguration", action: "s3:GetBucketNotification", root: "NotificationConfiguration"},
	{selector: "logging", name: "GetBucketLogging", action: "s3:GetBucketLogging", root: "BucketLoggingStatus"},
	{selector: "accelerate", name: "GetBucketAccelerateConfiguration", action: "s3:GetAccelerateConfiguration", root: "AccelerateConfiguration"},
	// No constraint means us-east-1.
	{selector: "location", name: "GetBucketLocation", action: "s3:GetBucketLocation", root: "LocationConstraint"},
	{selector: "policy", name: "GetBucketPolicy", action: "s3:GetBucketPolicy", absent: "NoSuchBucketPolicy"},
	{selector: "cors", name: "GetBucketCors", action: "s3:GetBucketCORS", absent: "NoSuchCORSConfiguration"},
	{selector: "website", name: "GetBucketWebsite", action: "s3:GetBucketWebsite", absent: "NoSuchWebsiteConfiguration"},
	{selector: "lifecycle", name: "GetBucketLifecycleConfiguration", action: "s3:GetLifecycleConfiguration", absent: "NoSuchLifecycleConfiguration"},
	{selector: "replication", name: "GetBucketReplication", action: "s3:GetReplicationConfiguration", absent: "ReplicationConfigurationNotFoundError"},
	{selector: "encryption", name: "GetBucketEncryption", action: "s3:GetEncryptionConfiguration", absent: "ServerSideEncryptionConfigurationNotFoundError"},
	{selector: "object-lock", name: "GetObjectLockConfiguration", action: "s3:GetBucketObjectLockConfiguration", absent: "ObjectLockConfigurationNotFoundError"},
}

func unsetFeatures() []operation {
	var reads []operation
	for _, f := range features {
		reads = append(reads, operation{name: f.name, method: get, scope: onBucket, selector: f.selector, action: f.action, serve: f.serve})
	}
	return reads
}

func (f feature) serve(s *server, r *request) error {
	if _, err := s.bucket(r); err != nil {
		return err
	}
	if f.absent != "" {
		return Errorf(http.StatusNotFound, f.absent, "The bucket %s has no %s configuration.", r.bucket, f.selector)
	}
	return r.reply(f.root, struct{}{})
}

type accessControlPolicy struct {
	Owner      *owner
	Grantee    grantee `xml:"AccessControlList>Grant>Grantee"`
	Permission string  `xml:"AccessControlList>Grant>Permission"`
}

type grantee struct {
	Namespace string `xml:"xmlns:xsi,attr"`
	Type      string `xml:"xsi:type,attr"`
	owner
}

// getACL gives the private ACL, which every bucket and object has.
func (s *server) getACL(r *request) (err error) {
	if r.key == "" {
		_, err = s.bucket(r)
	} else {
		_, err = s.objects.Stat(r.ctx(), &storagev1.Selection{Name: r.name()})
	}
	if err != nil {
		return err
	}
	everything := grantee{Namespace: "http://www.w3.org/2001/XMLSchema-instance", Type: "CanonicalUser", owner: *tarn}
	return r.reply("AccessControlPolicy", accessControlPolicy{Owner: tarn, Grantee: everything, Permission: "FULL_CONTROL"})
}
