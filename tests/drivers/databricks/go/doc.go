// Package databricks runs ../suite.json through databricks-sql-go. ../README.md describes the steps, and ../run.sh sets the variables.
// The module stays out of go.work, so that the driver is tested with the old Thrift and Arrow that it asks for.
package databricks
