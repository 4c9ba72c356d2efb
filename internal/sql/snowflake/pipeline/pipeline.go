// Package pipeline has Snowflake's functions of transactions, streams and pipes.
package pipeline

import (
	"strconv"

	"tarn/internal/sql/functions"
	"tarn/internal/sql/plan"
	"tarn/internal/sql/snowflake/cast"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/types"
)

var notConstant = sqlerr.Snowflake("001015", "22023")

// Funcs lists the family.
func Funcs() []functions.Func {
	return []functions.Func{
		{Name: "current_transaction", Bind: transactionID(func(current, _ int64) int64 { return current })},
		{Name: "last_transaction", Bind: transactionID(func(_, last int64) int64 { return last })},
		{Name: "system$stream_has_data", Args: []functions.Param{cast.Text}, Bind: streamHasData},
		{Name: "system$pipe_status", Args: []functions.Param{cast.Text}, Bind: pipeStatus},
		{Name: "system$stream_get_table_timestamp"},
		{Name: "system$stream_backlog"},
		{Name: "system$abort_transaction"},
	}
}

func transactionID(choose func(current, last int64) int64) func(*functions.Call) (plan.Expr, error) {
	return func(c *functions.Call) (plan.Expr, error) {
		if id := choose(c.Env.Pipeline.Transactions()); id != 0 {
			return plan.String(strconv.FormatInt(id, 10)), nil
		}
		return plan.Null(types.String), nil
	}
}

func pipeStatus(c *functions.Call) (plan.Expr, error) {
	if !plan.IsConstant(c.Args[0]) {
		return nil, sqlerr.New(notConstant, "argument 1 to function SYSTEM$PIPE_STATUS needs to be constant")
	}
	literal, err := c.Env.Constant(c.Args[0])
	if err != nil || literal.Value == nil {
		return plan.Null(types.String), err
	}
	status, err := c.Env.Pipeline.PipeStatus(literal.Value.(string))
	return plan.String(status), err
}

func streamHasData(c *functions.Call) (plan.Expr, error) {
	if !plan.IsConstant(c.Args[0]) {
		return nil, sqlerr.New(notConstant, "argument 1 to function SYSTEM$STREAM_HAS_DATA needs to be constant")
	}
	literal, err := c.Env.Constant(c.Args[0])
	if err != nil || literal.Value == nil {
		return plan.Null(types.Boolean), err
	}
	has, err := c.Env.Pipeline.StreamHasData(literal.Value.(string))
	return plan.Bool(has), err
}
