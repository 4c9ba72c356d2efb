package analyzer

import (
	"strings"

	"tarn/internal/sql/plan"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/syntax"
	"tarn/internal/sql/types"
)

// Streamer is a Catalog that can read what is new in a table or a folder.
type Streamer interface {
	StreamTable(stream *syntax.Stream, name []string, in Namespace) (*Relation, error)
	StreamFiles(stream *syntax.Stream, path string, options map[string]string) (*Relation, error)
}

func (a *Analyzer) streamer(stream *syntax.Stream) Streamer {
	streamer, ok := a.catalog.(Streamer)
	if !ok {
		panic(missingAt(stream, "STREAM"))
	}
	return streamer
}

func (a *Analyzer) streamedTable(table *syntax.Table, name []string) relation {
	if a.text.ctes.find(name, false) != nil {
		panic(missingAt(table, "STREAM of a common table expression; write STREAM inside it"))
	}
	found, err := a.streamer(table.Stream).StreamTable(table.Stream, name, a.text.in)
	check(table, err)
	return a.read(table, found)
}

func (a *Analyzer) streamedFunction(from *syntax.TableFunction, outer *scope) relation {
	name := a.parts(from.Call.Name)
	if !strings.EqualFold(strings.Join(name, "."), "read_files") {
		panic(missingAt(from, "STREAM of the function %s", types.QuoteName(name)))
	}
	path, options := a.readFilesArguments(from.Call, outer)
	found, err := a.streamer(from.Stream).StreamFiles(from.Stream, path, options)
	check(from.Call, err)
	return a.aliased(a.read(from.Call, found), from.Alias)
}

// KeptQuery analyzes the stored query of a materialized view or streaming table. An error has no place.
func (a *Analyzer) KeptQuery(text string, in Namespace) (plan.Node, error) {
	query, err := a.parser().ParseQuery(text)
	if err != nil {
		return nil, elsewhere(err)
	}
	a.text = textContext{in: in}
	node, err := a.Query(query)
	return node, elsewhere(err)
}

// Expectation gives what is true for each of the rows that meets a condition, and false for any other.
func (a *Analyzer) Expectation(name, condition string, row []*plan.Column) (plan.Expr, error) {
	return attempt(func() plan.Expr {
		at := &syntax.Name{Parts: []string{name}}
		bound := a.tableExpr(at, condition, row)
		if bound.Type().Kind != types.KindBoolean {
			panic(errorAt(at, sqlerr.CheckNotBoolean, "The expectation %s (%s) should be a boolean expression.", types.Quote(name), condition))
		}
		if plan.Contains(bound, plan.IsSubquery) || plan.Contains(bound, isAggregateOrWindow) {
			panic(errorAt(at, sqlerr.CheckUnsupportedExpression, "The expectation %s may hold no subquery, aggregate or window function.", types.Quote(name)))
		}
		return plan.Holds(bound)
	})
}

// Seconds gives the length of a constant interval of days or less.
func (a *Analyzer) Seconds(interval syntax.Expr) (int64, error) {
	return attempt(func() int64 {
		bound := a.expr(interval, nil)
		literal, ok := bound.(*plan.Literal)
		if !ok || literal.T.Kind != types.KindDayTime || literal.Value == nil {
			panic(errorAt(interval, sqlerr.InvalidParameterValue, "Expected an interval of days, hours, minutes or seconds."))
		}
		return literal.Value.(int64) / 1_000_000
	})
}
