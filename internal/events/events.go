// Package events tells whoever listens on NATS what has happened.
//
// An event may be lost, so no answer may depend on one. In return, publishing
// never blocks and never fails, whether NATS is slow, down or not yet started.
// A message's body is a protobuf of package tarn.events.v1.
package events

import (
	"context"

	"google.golang.org/protobuf/proto"

	eventsv1 "tarn/proto/tarn/events/v1"
)

// The subjects. Each carries the message of the same name.
const (
	TableCommitted    = "tarn.table.committed"
	StatementFinished = "tarn.statement.finished"
	RunChanged        = "tarn.run.changed"
	APIChanged        = "tarn.api.changed"
	ObjectChanged     = "tarn.object.changed"
)

// kinds has an empty message for each subject.
var kinds = map[string]proto.Message{
	TableCommitted:    &eventsv1.TableCommitted{},
	StatementFinished: &eventsv1.StatementFinished{},
	RunChanged:        &eventsv1.RunChanged{},
	APIChanged:        &eventsv1.APIChanged{},
	ObjectChanged:     &eventsv1.ObjectChanged{},
}

// RequestIDHeader is the NATS header that names the request which caused an event.
const RequestIDHeader = "X-Request-Id"

// Publisher sends events. It is safe for concurrent use.
type Publisher interface {
	// Publish returns at once. The caller must not change event afterwards.
	Publish(ctx context.Context, subject string, event proto.Message)
}

// Discard is a Publisher that drops every event.
var Discard Publisher = discard{}

type discard struct{}

func (discard) Publish(context.Context, string, proto.Message) {}
