package s3policy

import (
	"fmt"
	"slices"
	"strings"
)

const adminPrefix = "admin:"

// A policy may name the actions of calls that Tarn lacks, so that one written for AWS or MinIO can be stored.
// The lists are here to catch a misspelling, which in a Deny would leave a door open.
const (
	s3Actions = `AbortMultipartUpload BypassGovernanceRetention CreateBucket DeleteBucket DeleteBucketPolicy DeleteBucketWebsite
		DeleteObject DeleteObjectTagging DeleteObjectVersion DeleteObjectVersionTagging ForceDeleteBucket GetBucketPolicyStatus
		GetObjectAttributes GetObjectVersion GetObjectVersionAttributes HeadBucket ListAllMyBuckets ListBucket
		ListBucketMultipartUploads ListBucketVersions ListenBucketNotification ListenNotification ListMultipartUploadParts
		ReplicateDelete ReplicateObject ReplicateTags RestoreObject`
	// Each of these has a Get and a Put.
	s3Settings = `AccelerateConfiguration AnalyticsConfiguration BucketAcl BucketCORS BucketLocation BucketLogging BucketNotification
		BucketObjectLockConfiguration BucketOwnershipControls BucketPolicy BucketPublicAccessBlock BucketRequestPayment BucketTagging
		BucketVersioning BucketWebsite EncryptionConfiguration InventoryConfiguration LifecycleConfiguration MetricsConfiguration
		Object ObjectAcl ObjectLegalHold ObjectRetention ObjectTagging ObjectVersionAcl ObjectVersionTagging ReplicationConfiguration`
	adminActions = `AttachUserOrGroupPolicy CreatePolicy CreateServiceAccount CreateUser DeletePolicy DeleteUser DisableUser EnableUser
		GetPolicy GetUser ListServiceAccounts ListUserPolicies ListUsers RemoveServiceAccount UpdatePolicyAssociation UpdateServiceAccount`
)

// actions is in lower case, since their case does not count.
var actions = slices.Concat(named("s3:", s3Actions), named("s3:get", s3Settings), named("s3:put", s3Settings), named(adminPrefix, adminActions))

func named(prefix, words string) (names []string) {
	for word := range strings.FieldsSeq(strings.ToLower(words)) {
		names = append(names, prefix+word)
	}
	return names
}

func compileAction(action string) (pattern, error) {
	if action != "*" && !strings.Contains(action, ":") {
		return nil, fmt.Errorf("the action %q lacks its service, as in s3:GetObject", action)
	}
	compiled, err := compile(strings.ToLower(action), true)
	if err == nil && !slices.ContainsFunc(actions, func(known string) bool { return compiled.match(known, "") }) {
		return nil, unsupported("the action %s", action)
	}
	return compiled, err
}

func onlyAdmin(p patterns) bool {
	isOther := func(action pattern) bool { return !strings.HasPrefix(string(action), adminPrefix) }
	return !p.except && !slices.ContainsFunc(p.list, isOther)
}
