package functions

// Pipeline is what Snowflake's functions ask of a session's transactions and streams.
type Pipeline interface {
	// Transactions gives the ids of the open transaction and of the last that ended. Each is 0 if there is none.
	Transactions() (current, last int64)
	// StreamHasData takes a name as it would be written in a statement.
	StreamHasData(name string) (bool, error)
	// PipeStatus gives JSON, and takes such a name too.
	PipeStatus(name string) (string, error)
}
