package analyzer

import (
	"strings"

	"tarn/internal/sql/functions"
	"tarn/internal/sql/plan"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/syntax"
	"tarn/internal/sql/types"
)

func (a *Analyzer) tableFunction(from *syntax.TableFunction, outer *scope) relation {
	if from.Stream != nil {
		return a.streamedFunction(from, outer)
	}
	call := from.Call
	if array := a.generator(call, outer); array != nil {
		return a.unnest(call, &plan.OneRow{}, array, from.Alias)
	}
	var r relation
	switch name := a.parts(call.Name); strings.ToLower(strings.Join(name, ".")) {
	case "range":
		r = relationOf(a.rangeTable(call, outer))
	case "read_files":
		r = a.read(call, a.readFiles(call, outer))
	case "table_changes":
		r = a.read(call, a.tableChanges(call, outer))
	case "list_secrets":
		r = relationOf(a.listSecrets(call, outer))
	default:
		r = a.tableRoutine(call, name, outer)
	}
	if from.Alias != nil && len(from.Alias.Columns) > 0 && len(from.Alias.Columns) != r.ownEntries() {
		panic(errorAt(from.Alias, sqlerr.TableFunctionAliasCount, "The function gives %d columns, but %d aliases were supplied.", r.ownEntries(), len(from.Alias.Columns)))
	}
	return a.aliased(r, from.Alias)
}

// rangeTable is range([start,] end [, step [, partitions]]).
func (a *Analyzer) rangeTable(call *syntax.Call, outer *scope) plan.Node {
	if len(call.Args) < 1 || len(call.Args) > 4 {
		panic(errorAt(call, sqlerr.WrongNumArgs.Sub("WITHOUT_SUGGESTION"), "The `range` requires 1 to 4 parameters but the actual number is %d.", len(call.Args)))
	}
	var args []plan.Expr
	for i, arg := range call.Args {
		bound := a.expr(arg, outer)
		if !plan.IsConstant(bound) {
			panic(errorAt(arg, sqlerr.NonFoldableArgument, "The function `range` requires parameter %d to be a constant.", i+1))
		}
		value, _ := a.constant(arg, bound, types.BigInt)
		number, ok := value.(int64)
		if !ok {
			panic(errorAt(arg, sqlerr.UnexpectedInputType, "Parameter %d of `range` must be a number that is not NULL.", i+1))
		}
		if i >= 2 && number == 0 {
			panic(errorAt(arg, sqlerr.FailedFunctionCall, "Neither the step of `range` nor its number of partitions can be 0."))
		}
		args = append(args, plan.BigInt(number))
	}
	sql := [...]string{"range($1)", "range($1, $2)", "range($1, $2, $3)"}[min(len(args), 3)-1]
	return &plan.TableFunction{SQL: sql, Args: args, Columns: []*plan.Column{plan.NewColumn("id", types.BigInt)}}
}

// listSecrets is list_secrets([scope]).
func (a *Analyzer) listSecrets(call *syntax.Call, outer *scope) plan.Node {
	if len(call.Args) > 1 {
		panic(errorAt(call, sqlerr.WrongNumArgs.Sub("WITHOUT_SUGGESTION"), "The `list_secrets` requires 0 to 1 parameters but the actual number is %d.", len(call.Args)))
	}
	var only *string
	for _, arg := range call.Args {
		value, _ := a.constant(arg, a.expr(arg, outer), types.String)
		text, ok := value.(string)
		if !ok {
			panic(errorAt(arg, sqlerr.NotAConstant, "The scope of `list_secrets` must be a constant that is not NULL."))
		}
		only = &text
	}
	names, err := a.env.Secrets.List(only)
	check(call, err)
	listing := &plan.Values{Columns: []*plan.Column{plan.NewColumn("scope", types.String), plan.NewColumn("key", types.String)}}
	for _, name := range names {
		listing.Rows = append(listing.Rows, []plan.Expr{plan.String(name.Scope), plan.String(name.Key)})
	}
	return listing
}

// readFiles is read_files(path [, option => value]...).
func (a *Analyzer) readFiles(call *syntax.Call, outer *scope) *Relation {
	found, err := a.catalog.ReadFiles(a.readFilesArguments(call, outer))
	check(call, err)
	return found
}

func (a *Analyzer) readFilesArguments(call *syntax.Call, outer *scope) (string, map[string]string) {
	options := map[string]string{}
	for i, arg := range call.Args {
		named, isNamed := arg.(*syntax.NamedArgument)
		if !isNamed && i > 0 {
			panic(errorAt(arg, sqlerr.UnexpectedPositional, "`read_files` takes only its path by position. Name the other arguments: option => value."))
		} else if !isNamed {
			named = &syntax.NamedArgument{Name: "path", Value: arg}
		}
		name := strings.ToLower(named.Name)
		if _, repeated := options[name]; repeated {
			panic(errorAt(arg, sqlerr.DuplicateParameter, "The call of `read_files` gives %s more than once.", types.Quote(named.Name)))
		}
		value, _ := a.constant(arg, a.expr(named.Value, outer), types.String)
		text, ok := value.(string)
		if !ok {
			panic(errorAt(arg, sqlerr.NotAConstant, "The argument %s of `read_files` must be a constant that is not NULL.", types.Quote(named.Name)))
		}
		options[name] = text
	}
	path, hasPath := options["path"]
	if !hasPath {
		panic(errorAt(call, sqlerr.RequiredParameterMissing, "Cannot invoke `read_files` because the parameter `path` is required."))
	}
	delete(options, "path")
	return path, options
}

func unknownTableFunction(call *syntax.Call, name []string) failure {
	switch f, ok := functions.Lookup(name[0]); {
	case !ok || len(name) > 1:
		return errorAt(call, sqlerr.UnresolvedTableFunction, "Could not resolve %s to a table-valued function.", types.QuoteName(name))
	case f.Implemented():
		return errorAt(call, sqlerr.NotATableFunction, "%s appears as a table function here, but it is a scalar function.", types.QuoteName(name))
	}
	return missingAt(call, "the function %s", types.QuoteName(name))
}
