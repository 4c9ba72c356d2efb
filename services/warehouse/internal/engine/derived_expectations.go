package engine

import (
	"tarn/internal/derived"
	"tarn/internal/sql/plan"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/types"
)

// meetExpectations gives the rows that are to be written, and adds to metrics how many broke each expectation.
func (e *edit) meetExpectations(rows plan.Node, expectations []derived.Expectation, metrics map[string]int64) (plan.Node, error) {
	if len(expectations) == 0 {
		return rows, nil
	}
	var verdicts []plan.Item
	for _, expectation := range expectations {
		holds, err := e.analyzer.Expectation(expectation.Name, expectation.Condition, rows.Output())
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, plan.NewItem("", holds))
	}
	width := len(rows.Output())
	judged, _, err := e.keep(plan.Extend(rows, verdicts...))
	if err != nil {
		return nil, err
	}
	passed := judged
	for i, expectation := range expectations {
		holds := judged.Output()[width+i].Ref()
		broken := &plan.Filter{Input: judged, Condition: plan.Apply(types.Boolean, "NOT $1", holds)}
		counted, err := e.fetch(&plan.Group{Input: broken, Aggregates: []plan.Item{plan.NewItem("", &plan.Aggregate{Func: "count", T: types.BigInt})}})
		if err != nil {
			return nil, err
		}
		count := counted[0][0].(int64)
		metrics["expectation."+expectation.Name+".failedRecords"] = count
		switch {
		case expectation.OnViolation == derived.FailUpdate && count > 0:
			return nil, sqlerr.New(sqlerr.ExpectationViolated, "The refresh failed to meet the expectation %s (%s). Rows that violate it: %d.",
				types.Quote(expectation.Name), expectation.Condition, count)
		case expectation.OnViolation == derived.DropRow:
			passed = &plan.Filter{Input: passed, Condition: holds}
		}
	}
	return &plan.Project{Input: passed, Items: plan.Keep(judged.Output()[:width])}, nil
}
