// Package querytags holds the labels that Databricks' clients put on statements for the query history.
package querytags

import (
	"slices"
	"strings"
)

// Key is the configuration parameter that holds a session's tags, in any case.
const Key = "query_tags"

// Most is how many tags a statement keeps.
const Most = 20

// Tag is one label. An empty value is none.
type Tag struct{ Key, Value string }

// Tags have different keys, in the order in which they came. No method changes its receiver.
type Tags []Tag

// With adds tags, or gives their keys new values. A new key is dropped once there are Most.
func (t Tags) With(more ...Tag) Tags {
	tags := slices.Clone(t)
	for _, tag := range more {
		if i := tags.index(tag.Key); i >= 0 {
			tags[i] = tag
		} else if len(tags) < Most {
			tags = append(tags, tag)
		}
	}
	return tags
}

// Without removes a key's tag, if there is one.
func (t Tags) Without(key string) Tags {
	return slices.DeleteFunc(slices.Clone(t), func(tag Tag) bool { return tag.Key == key })
}

// Has reports whether a tag has the key.
func (t Tags) Has(key string) bool { return t.index(key) >= 0 }

func (t Tags) index(key string) int {
	return slices.IndexFunc(t, func(tag Tag) bool { return tag.Key == key })
}

// Parse reads the drivers' form, "team:eng,flag,url:a\:b". A backslash escapes, and an entry with no key is no tag.
func Parse(text string) Tags {
	var tags Tags
	for text != "" {
		var tag Tag
		var stop byte
		if tag.Key, stop, text = readUntil(text, ":,"); stop == ':' {
			tag.Value, _, text = readUntil(text, ",")
		}
		if tag.Key != "" {
			tags = tags.With(tag)
		}
	}
	return tags
}

// readUntil reads up to the first of the stops that is not escaped.
func readUntil(text, stops string) (value string, stop byte, rest string) {
	var read strings.Builder
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && i+1 < len(text):
			i++
		case strings.IndexByte(stops, text[i]) >= 0:
			return strings.TrimSpace(read.String()), text[i], text[i+1:]
		}
		read.WriteByte(text[i])
	}
	return strings.TrimSpace(read.String()), 0, ""
}
