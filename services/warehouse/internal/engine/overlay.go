package engine

import (
	"context"
	"maps"
	"slices"

	"tarn/internal/querytags"
)

// clusterTagPrefix begins the names of the parameters that describe a cluster, and change nothing.
const clusterTagPrefix = "spark.databricks.clusterUsageTags."

// Execute runs one statement, and passes its result to sink.
func (s *Session) Execute(ctx context.Context, request Request, sink Sink) (Outcome, error) {
	if s.inSnowflake() {
		return s.executeInSnowflake(ctx, request, sink)
	}
	for _, key := range slices.Sorted(maps.Keys(request.Settings)) {
		restore, err := s.overlay(key, request.Settings[key])
		if err != nil {
			return Outcome{StatementType: "OTHER"}, err
		}
		defer restore()
	}
	outcome, err := s.executeInTime(ctx, request, sink)
	outcome.TimeZone = s.settings.zoneName
	return outcome, err
}

// overlay gives a parameter a value until restore is called. What a SET gives it meanwhile stays.
func (s *Session) overlay(key, value string) (restore func(), err error) {
	known, err := s.findSetting(key)
	if err != nil {
		return nil, err
	}
	if known.name == querytags.Key { // A statement's own tags join the session's only in the history.
		return func() {}, nil
	}
	before := s.settings.value(known)
	_, wasAssigned := s.settings.assigned[known.name]
	if err := s.Configure(key, value); err != nil {
		return nil, err
	}
	return func() {
		if s.settings.value(known) != value {
			return
		}
		_ = s.Configure(known.name, before) // It had that value, so it takes it.
		if !wasAssigned {
			delete(s.settings.assigned, known.name)
		}
	}, nil
}

func (s *Session) setClusterTag(key, value string) error {
	if s.clusterTags == nil {
		s.clusterTags = map[string]string{}
	}
	s.clusterTags[key] = value
	return nil
}
