package syntax

// Query is a whole query: a body with the clauses around it. It is also a
// Statement, and, where it stood in parentheses, a QueryBody.
type Query struct {
	Place
	With *With
	Body QueryBody
	// ORDER BY ALL is one item whose Expr is the unquoted Name ALL; a column of
	// that name, if there is one, comes first.
	OrderBy []SortItem
	// SortBy and DistributeBy order rows within partitions. CLUSTER BY sets both.
	SortBy       []SortItem
	DistributeBy []Expr
	// Limit is nil for LIMIT ALL too.
	Limit, Offset Expr
}

// With is a list of common table expressions.
type With struct {
	Place
	Recursive bool
	Tables    []CommonTable
}

// CommonTable is Name (Columns) AS (Query).
type CommonTable struct {
	Place
	Name    string
	Columns []Ident
	// MaxLevel is that of MAX RECURSION LEVEL, or 0.
	MaxLevel int
	Query    *Query
}

// QueryBody is a *Select, *Values, *SetOperation or *Query.
// TABLE t is parsed as SELECT * FROM t.
type QueryBody interface {
	Node
	queryBody()
}

// Select is one SELECT, without ordering and limits.
type Select struct {
	Place
	Distinct bool
	Items    []SelectItem
	From     Relation // nil if there is no FROM; commas are cross joins
	Where    Expr
	GroupBy  *GroupBy
	Having   Expr
	Windows  []NamedWindow
	Qualify  Expr
	// Top and ConnectBy are Snowflake's. Top is set only in an operand of a set operation, and is otherwise the query's Limit.
	Top       Expr
	ConnectBy *ConnectBy
}

// SelectItem is an expression with no alias, with one, or with several: AS (a, b).
type SelectItem struct {
	Expr    Expr
	Aliases []Ident
	// Text is the expression as it was written, in Snowflake's dialect.
	Text string
}

// NamedWindow is an entry of the WINDOW clause.
type NamedWindow struct {
	Place
	Name   string
	Window *Window
}

// GroupBy is GROUP BY ALL, or the cross product of its items' grouping sets.
// a, b WITH ROLLUP is parsed as ROLLUP(a, b), and likewise WITH CUBE.
type GroupBy struct {
	Place
	All   bool
	Items []Grouping
	// Keys is a, b in the old form GROUP BY a, b GROUPING SETS (...), which has
	// one item. The sets may use only these keys.
	Keys []Expr
}

// GroupingKind is the kind of a Grouping.
type GroupingKind uint8

// The kinds of grouping.
const (
	GroupingSet  GroupingKind = iota // Exprs; directly under GROUP BY, exactly one
	Rollup                           // Items, each a GroupingSet
	Cube                             // Items, each a GroupingSet
	GroupingSets                     // Items, of any kind
)

// Grouping is an item of GROUP BY, or a part of one.
type Grouping struct {
	Place
	Kind  GroupingKind
	Exprs []Expr
	Items []Grouping
}

// Values is an inline table, as a query's body or as a Relation.
type Values struct {
	Place
	Rows  [][]Expr
	Alias *Alias
}

// SetOperator combines two queries. MINUS is Except.
type SetOperator string

// The set operators.
const (
	Union     SetOperator = "UNION"
	Intersect SetOperator = "INTERSECT"
	Except    SetOperator = "EXCEPT"
)

// SetOperation is Left Op [ALL] Right.
type SetOperation struct {
	Place
	Op          SetOperator
	All         bool
	ByName      bool
	Left, Right QueryBody
}

// Relation is what FROM reads: a *Table, *DerivedTable, *TableFunction, *Values,
// *Join, *LateralView, *Pivot, *Unpivot, *Sample, *Piped or *PipeStep.
type Relation interface {
	Node
	relation()
}

// Alias is AS Name (Columns).
type Alias struct {
	Place
	Name    string
	Columns []Ident
}

// Table is a table, view or common table. parquet.`path` is a Name of two parts.
type Table struct {
	Place
	Name *Name
	// Version and Timestamp are VERSION AS OF and TIMESTAMP AS OF, or their @ forms.
	Version, Timestamp Expr
	// At and Changes are Snowflake's.
	At      *TimePoint
	Changes *ChangesClause
	Stream  *Stream
	Alias   *Alias
}

// DerivedTable is [LATERAL] (Query). A join in parentheses that has an alias is
// parsed as (SELECT * FROM join) with that alias.
type DerivedTable struct {
	Place
	Lateral bool
	Query   *Query
	Alias   *Alias
}

// TableFunction is a call in FROM. The Call has only a Name and Args.
type TableFunction struct {
	Place
	Lateral bool
	Call    *Call
	Stream  *Stream
	Alias   *Alias
}

// JoinKind is the kind of a join.
type JoinKind string

// The kinds of join.
const (
	InnerJoin JoinKind = "INNER"
	CrossJoin JoinKind = "CROSS"
	LeftJoin  JoinKind = "LEFT OUTER"
	RightJoin JoinKind = "RIGHT OUTER"
	FullJoin  JoinKind = "FULL OUTER"
	SemiJoin  JoinKind = "LEFT SEMI"
	AntiJoin  JoinKind = "LEFT ANTI"
)

// Join has at most one of Natural, On and Using. Any kind may have none, and a
// CrossJoin may have On or Using.
type Join struct {
	Place
	Kind        JoinKind
	Left, Right Relation
	Natural     bool
	On          Expr
	Using       []Ident
}

// LateralView is Input LATERAL VIEW [OUTER] Call Alias.Name AS Alias.Columns.
// Input is nil in a SELECT without FROM, and Alias.Name may be empty.
type LateralView struct {
	Place
	Input Relation
	Outer bool
	Call  *Call
	Alias *Alias
}

func (*Query) queryBody()        {}
func (*Select) queryBody()       {}
func (*Values) queryBody()       {}
func (*SetOperation) queryBody() {}

func (*Table) relation()         {}
func (*DerivedTable) relation()  {}
func (*TableFunction) relation() {}
func (*Values) relation()        {}
func (*Join) relation()          {}
func (*LateralView) relation()   {}
