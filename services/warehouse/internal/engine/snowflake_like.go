package engine

import "tarn/services/warehouse/internal/namepattern"

// likeInAnyCase matches a name against the pattern of a SHOW, in which a backslash escapes.
func likeInAnyCase(name, pattern string) bool { return namepattern.Like(pattern)(name) }
