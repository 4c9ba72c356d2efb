package syntax

// The kinds of table that a query fills.
const (
	MaterializedViewObject ObjectKind = "MATERIALIZED VIEW"
	StreamingTableObject   ObjectKind = "STREAMING TABLE"
)

// CreateDerived is CREATE MATERIALIZED VIEW or CREATE STREAMING TABLE.
type CreateDerived struct {
	Place
	Kind ObjectKind
	// Table has the name and the clauses, and no Query. Its OrReplace also stands for OR REFRESH.
	Table *CreateTable
	// Untyped has the indexes of the columns that were listed without a type.
	Untyped      []int
	Expectations []Expectation
	Schedule     *Schedule
	Query        *Query
	QueryText    string
}

// Expectation is CONSTRAINT name EXPECT (condition). OnViolation is DROP ROW, FAIL UPDATE or empty.
type Expectation struct {
	Place
	Name, OnViolation string
	Condition         *Stored
}

// Schedule is SCHEDULE CRON, SCHEDULE EVERY or TRIGGER ON UPDATE.
type Schedule struct {
	Place
	// Cron is nil for the other two.
	Cron *string
	Zone string
	// Unit is HOURS, DAYS or WEEKS.
	Every int
	Unit  string
	// Pause is the interval of AT MOST EVERY, or nil.
	OnUpdate bool
	Pause    Expr
}

// RefreshDerived is REFRESH MATERIALIZED VIEW or REFRESH STREAMING TABLE.
type RefreshDerived struct {
	Place
	Kind ObjectKind
	Name *Name
	Full bool
}

// ChangeSchedule is the Alteration ADD, ALTER or DROP SCHEDULE. The last has no Schedule.
type ChangeSchedule struct {
	Verb     string
	Schedule *Schedule
}

// Stream is the keyword STREAM before a table or a function, with the options that follow WITH.
type Stream struct {
	Place
	SkipChangeCommits bool
}

func (*CreateDerived) statement()   {}
func (*RefreshDerived) statement()  {}
func (*ChangeSchedule) alteration() {}
