package statement

import (
	"strings"

	"tarn/internal/presigned"
	"tarn/internal/querytags"
)

// historyTags gives a statement's own tags over those that its session has when it comes.
func (j *job) historyTags() querytags.Tags {
	var tags querytags.Tags
	if session := j.statement.session; session != nil {
		tags = session.outline.Load().QueryTags()
	}
	for key, value := range j.request.GetSettings() {
		if strings.EqualFold(key, querytags.Key) {
			tags = tags.With(querytags.Parse(value)...)
		}
	}
	for _, own := range j.request.GetTags() {
		tags = tags.With(querytags.Tag{Key: own.GetKey(), Value: own.GetValue()})
	}
	return tags
}

// linker signs the links of PUT, GET and REMOVE. It is nil if no client could follow one.
func (j *job) linker() func(presigned.Transfer) string {
	if j.request.GetOrigin() == "" {
		return nil
	}
	return func(transfer presigned.Transfer) string {
		return transfer.Link(j.request.GetOrigin(), j.statement.id, j.statement.secret)
	}
}
