package buckets

import (
	"slices"
	"strings"

	"tarn/internal/fault"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/keyspace"
)

const anyETag = "*"

// matches reports whether a header's list of ETags has one.
func matches(list, etag string) bool {
	for each := range strings.SplitSeq(list, ",") {
		each = strings.Trim(strings.TrimPrefix(strings.TrimSpace(each), "W/"), `"`)
		if each == anyETag || each == etag {
			return true
		}
	}
	return false
}

func failedCondition(header string) error {
	return fault.New(fault.Precondition, objects.PreconditionFailed, "At least one of the pre-conditions you specified did not hold: %s.", header)
}

// checkRead applies the conditions of a read. A condition on the ETag outranks the one on the time.
func checkRead(conditions *storagev1.Conditions, info *storagev1.ObjectInfo) (notModified bool, err error) {
	if conditions == nil {
		return false, nil
	}
	changedSince := func(ms int64) bool { return info.GetModifiedMs()/1000 > ms/1000 }
	if list := conditions.GetIfMatch(); list != "" {
		if !matches(list, info.GetEtag()) {
			return false, failedCondition("If-Match")
		}
	} else if conditions.IfUnmodifiedSinceMs != nil && changedSince(conditions.GetIfUnmodifiedSinceMs()) {
		return false, failedCondition("If-Unmodified-Since")
	}
	if list := conditions.GetIfNoneMatch(); list != "" {
		return matches(list, info.GetEtag()), nil
	}
	return conditions.IfModifiedSinceMs != nil && !changedSince(conditions.GetIfModifiedSinceMs()), nil
}

// checkWrite applies the conditions of a write to what a key has now. The caller holds the key's lock.
func (s *Server) checkWrite(name keyspace.Name, conditions *storagev1.Conditions) error {
	ifMatch, ifNoneMatch := conditions.GetIfMatch(), conditions.GetIfNoneMatch()
	if ifNoneMatch != "" && ifNoneMatch != anyETag {
		return fault.NotImplemented("If-None-Match with anything but * on a write, nor does S3")
	}
	if ifMatch == "" && ifNoneMatch == "" {
		return nil
	}
	current, err := s.openLocked(name)
	if ifMatch == "" && isNoSuchKey(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer current.close()
	if ifNoneMatch != "" {
		return failedCondition("If-None-Match")
	}
	if !matches(ifMatch, current.info.GetEtag()) {
		return failedCondition("If-Match")
	}
	return nil
}

func isNoSuchKey(err error) bool { return hasReason(err, objects.NoSuchKey) }

func hasReason(err error, reasons ...string) bool {
	return err != nil && slices.Contains(reasons, fault.From(err).Reason)
}
