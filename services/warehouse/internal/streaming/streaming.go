// Package streaming judges the query of a streaming table.
//
// A query that it passes gives the same rows whether its streams come in one batch or in many.
// It refuses what Spark's streams refuse, and as not implemented what would need state between batches.
package streaming

import (
	"slices"

	"tarn/internal/sql/plan"
	"tarn/internal/sql/sqlerr"
)

// Source marks the source of a scan as a stream.
type Source struct{ plan.Source }

// Mode is how the rows of a batch reach the table.
type Mode uint8

// The modes.
const (
	// Static is that of a relation which reads no stream.
	Static Mode = iota
	// Append adds the rows that come of what is new.
	Append
	// Complete replaces all rows, as the query aggregates.
	Complete
)

// ModeOf gives the mode of a query.
func ModeOf(query plan.Node) (Mode, error) {
	return judge{}.modeOf(query)
}

// judge has the mode of each common table.
type judge map[*plan.CTE]Mode

func (j judge) modeOf(node plan.Node) (Mode, error) {
	switch node := node.(type) {
	case *plan.Scan:
		if _, streams := node.Source.(Source); streams {
			return Append, nil
		}
	case *plan.CTERef:
		return j[node.CTE], nil
	case *plan.With:
		if err := j.learn(node.CTEs); err != nil {
			return Static, err
		}
	}
	if err := j.checkSubqueries(node); err != nil {
		return Static, err
	}
	inputs := []Mode{}
	for _, input := range plan.Inputs(node) {
		mode, err := j.modeOf(input)
		if err != nil {
			return Static, err
		}
		inputs = append(inputs, mode)
	}
	if len(inputs) == 0 || slices.Max(inputs) == Static {
		return Static, nil
	}
	return overStream(node, inputs)
}

func (j judge) learn(tables []*plan.CTE) (err error) {
	for _, table := range tables {
		if j[table], err = j.modeOf(table.Query); err != nil {
			return err
		}
		if table.Recursive && j[table] != Static {
			return unsupported("A recursive common table expression")
		}
	}
	return nil
}

func (j judge) checkSubqueries(node plan.Node) (err error) {
	for _, expr := range expressionsOf(node) {
		plan.Contains(expr, func(e plan.Expr) bool {
			if subquery, ok := e.(*plan.Subquery); ok && err == nil {
				var mode Mode
				if mode, err = j.modeOf(subquery.Query); mode != Static {
					err = unsupported("A subquery in an expression")
				}
			}
			return err != nil
		})
	}
	return err
}

func expressionsOf(node plan.Node) (exprs []plan.Expr) {
	var items []plan.Item
	switch node := node.(type) {
	case *plan.Project:
		items = node.Items
	case *plan.Group:
		items = node.Aggregates
	case *plan.Filter:
		exprs = []plan.Expr{node.Condition}
	case *plan.Unnest:
		exprs = []plan.Expr{node.Array}
	case *plan.Values:
		exprs = slices.Concat(node.Rows...)
	case *plan.Join:
		if node.Condition != nil {
			exprs = []plan.Expr{node.Condition}
		}
	}
	for _, item := range items {
		exprs = append(exprs, item.Expr)
	}
	return exprs
}

// overStream gives the mode of a relation of which some input is a stream.
func overStream(node plan.Node, inputs []Mode) (Mode, error) {
	mode := slices.Max(inputs)
	switch node := node.(type) {
	case *plan.Project:
		if node.HasWindow() {
			return mode, sqlerr.New(sqlerr.StreamingWindow, "A window function is not supported over a stream. Use a materialized view.")
		}
	case *plan.Group:
		if mode == Complete {
			return mode, unsupported("An aggregation of an aggregation")
		}
		return Complete, nil
	case *plan.Sort:
		if mode != Complete {
			return mode, unsupported("Sorting without an aggregation")
		}
	case *plan.Limit:
		if mode != Complete {
			return mode, needsState("LIMIT")
		}
	case *plan.Distinct:
		return mode, needsState("DISTINCT")
	case *plan.Join:
		return mode, checkJoin(node.Kind, inputs[0] != Static, inputs[1] != Static)
	case *plan.SetOperation:
		return mode, checkSetOperation(node, inputs)
	}
	return mode, nil
}

func checkJoin(kind plan.JoinKind, left, right bool) error {
	switch {
	case left && right:
		return needsState("a join of two streams")
	case kind == plan.Inner, left && kind != plan.RightOuter && kind != plan.FullOuter, right && kind == plan.RightOuter:
		return nil
	}
	return unsupported("A join that keeps or tests the rows of its static side")
}

func checkSetOperation(operation *plan.SetOperation, inputs []Mode) error {
	switch {
	case operation.Operator != plan.Union:
		return unsupported(string(operation.Operator))
	case slices.Contains(inputs, Static):
		return unsupported("A union with a query that has no STREAM")
	case !operation.All:
		return needsState("UNION without ALL")
	case slices.Contains(inputs, Complete):
		return needsState("a union of aggregations")
	}
	return nil
}

func unsupported(what string) error {
	return sqlerr.New(sqlerr.StreamingUnsupported, "%s is not supported over a stream. Use a materialized view.", what)
}

func needsState(what string) error {
	return sqlerr.Missing(sqlerr.Pos{}, "%s in a streaming table", what)
}
