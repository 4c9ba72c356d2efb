package engine

import (
	"strings"
	"unicode/utf8"

	"tarn/internal/querytags"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/syntax"
	"tarn/internal/sql/types"
	"tarn/services/warehouse/internal/describe"
)

// longestTag is the limit, in characters, on the key and the value that SQL gives a tag.
const longestTag = 128

var queryTagsSetting = setting{name: querytags.Key, apply: func(s *settings, _, value string) error {
	s.tags = querytags.Parse(value)
	return nil
}}

// QueryTags gives the tags that the session puts on its statements.
func (o *Outline) QueryTags() querytags.Tags {
	if o == nil {
		return nil
	}
	return o.session.settings.tags
}

// setQueryTags makes all the changes or none, and lists the tags.
func (r *run) setQueryTags(statement *syntax.SetQueryTags) error {
	tags := r.session.settings.tags
	for _, change := range statement.Changes {
		if change.Unset {
			tags = tags.Without(change.Key)
			continue
		}
		if err := checkTag(change); err != nil {
			return err
		}
		if tags = tags.With(querytags.Tag{Key: change.Key, Value: change.Value}); !tags.Has(change.Key) {
			return sqlerr.At(change.Pos(), sqlerr.InvalidParameterValue, "A session may have at most %d query tags.", querytags.Most)
		}
	}
	r.session.settings.tags = tags
	var rows [][]any
	for _, tag := range tags {
		rows = append(rows, []any{tag.Key, describe.OrNull(tag.Value)})
	}
	return r.answer(columnsOfType(types.String, "key", "value"), rows...)
}

func checkTag(change syntax.TagChange) error {
	switch {
	case change.Key == "" || strings.ContainsAny(change.Key, ",:-/=."):
		return sqlerr.At(change.Pos(), sqlerr.QueryTagKeyInvalid, "The key of a query tag must not be empty, or hold any of , : - / = and the full stop.")
	case max(utf8.RuneCountInString(change.Key), utf8.RuneCountInString(change.Value)) > longestTag:
		return sqlerr.At(change.Pos(), sqlerr.InvalidParameterValue, "The key and the value of a query tag may each have at most %d characters.", longestTag)
	}
	return nil
}
