package mcp

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

//go:embed guides/*.md
var guides embed.FS

const scheme = "tarn://"

// view is a resource that shows the result of a tool, so that it is cut and checked alike.
type view struct {
	name, template, about, tool string
	// args makes the tool's arguments of the template's variable.
	args func(value string) object
	// text is nil where the resource is the result's JSON.
	text func(result object) string
	// plain marks a resource that is text and not JSON.
	plain bool
}

func views() []view {
	return []view{
		{name: "catalogs", template: "catalogs", about: "The catalogs.", tool: "list_catalogs", args: func(string) object { return nil }},
		{
			name: "catalog", template: "catalog/{catalog}", about: "A catalog's schemas, and the names of their tables.", tool: "describe_catalog_tree",
			args: func(value string) object { return object{"catalog": value, "include_columns": false} }, text: catalogText,
		},
		{
			name: "table", template: "table/{full_name}", about: "A table's columns, type and location.", tool: "describe_table",
			args: func(value string) object { return object{"full_name": value} }, text: tableText,
		},
		{
			name: "workspace_file", template: "workspace/{path}", about: "The text of a workspace file or notebook. The path has no leading slash.", tool: "get_workspace_file", plain: true,
			args: func(value string) object { return object{"path": "/" + strings.TrimLeft(value, "/")} },
			text: func(result object) string { return textOf(result["content"]) + cutNotice(result) },
		},
		{
			name: "run_output", template: "run/{run_id}/output", about: "The logs, result and error of a task's run, or of a run with one task.", tool: "get_run_output", plain: true,
			args: runArguments, text: outputText,
		},
	}
}

func (v view) mimeType() string {
	if v.plain {
		return "text/plain"
	}
	return "application/json"
}

func (s *server) addResources(protocol *sdk.Server) {
	for name, about := range map[string]string{
		"capabilities":  "What Tarn has, what it only stores, and what it lacks.",
		"sql-dialect":   "The rules of Databricks SQL that matter most when writing a query.",
		"pyspark-guide": "How to write a script for run_python_script.",
	} {
		protocol.AddResource(&sdk.Resource{URI: scheme + name, Name: name, Description: about, MIMEType: "text/markdown"}, readGuide)
	}
	for _, v := range views() {
		if strings.Contains(v.template, "{") {
			protocol.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: scheme + v.template, Name: v.name, Description: v.about, MIMEType: v.mimeType()}, s.reader(v))
		} else {
			protocol.AddResource(&sdk.Resource{URI: scheme + v.template, Name: v.name, Description: v.about, MIMEType: v.mimeType()}, s.reader(v))
		}
	}
}

func readGuide(_ context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	guide, err := guides.ReadFile("guides/" + strings.TrimPrefix(request.Params.URI, scheme) + ".md")
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: string(guide)}}}, err
}

func (s *server) reader(v view) sdk.ResourceHandler {
	before, variable, _ := strings.Cut(scheme+v.template, "{")
	_, after, _ := strings.Cut(variable, "}")
	t := s.tools[v.tool]
	return func(ctx context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		value, err := url.PathUnescape(strings.TrimSuffix(strings.TrimPrefix(request.Params.URI, before), after))
		if err != nil {
			return nil, sdk.ResourceNotFoundError(request.Params.URI)
		}
		result, err := s.use(ctx, t, v.args(value), 0)
		if err != nil {
			return nil, resourceError(request.Params.URI, t, err)
		}
		content := encode(result)
		if v.text != nil {
			content = v.text(result)
		}
		found := &sdk.ResourceContents{Text: content, MIMEType: v.mimeType()}
		if content == "" {
			// The SDK leaves an empty text out, and clients refuse a resource that has neither text nor bytes.
			found.Blob = []byte{}
		}
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{found}}, nil
	}
}

// resourceError has the protocol's code for a missing resource where Tarn refused, and the tool's explanation.
func resourceError(uri string, t tool, cause error) error {
	failure := &jsonrpc.Error{Code: jsonrpc.CodeInternalError}
	if _, refused := errors.AsType[*refusal](cause); refused {
		errors.As(sdk.ResourceNotFoundError(uri), &failure)
	}
	failure.Message = t.explain(cause)
	return failure
}

// allowSlashes lets tarn://workspace/Shared/a.py match its template, whose variable strictly takes only Shared%2Fa.py.
func allowSlashes(next sdk.MethodHandler) sdk.MethodHandler {
	const prefix = scheme + "workspace/"
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		read, ok := request.(*sdk.ReadResourceRequest)
		if !ok || read.Params == nil || !strings.HasPrefix(read.Params.URI, prefix) {
			return next(ctx, method, request)
		}
		asked := read.Params.URI
		if path, err := url.PathUnescape(asked[len(prefix):]); err == nil {
			read.Params.URI = prefix + strings.ReplaceAll(url.QueryEscape(path), "+", "%20")
		}
		result, err := next(ctx, method, request)
		if found, ok := result.(*sdk.ReadResourceResult); ok && err == nil {
			found.Contents[0].URI = asked
		}
		return result, err
	}
}

func catalogText(tree object) string {
	for _, entry := range listOf(tree["schemas"]) {
		tables := listOf(at(entry, "tables"))
		for i, found := range tables {
			tables[i] = at(found, "name")
		}
	}
	return encode(tree)
}

func tableText(described object) string {
	short := outline(described, true)
	for _, key := range []string{"data_source_format", "storage_location", "comment", "truncated", "note", "next"} {
		if value := described[key]; value != nil {
			short[key] = value
		}
	}
	return encode(short)
}

// runArguments leaves what is not a number as text, which the tool then refuses.
func runArguments(value string) object {
	var id json.Number
	if decode([]byte(value), &id) != nil || id.String() != value {
		return object{"run_id": value}
	}
	return object{"run_id": id}
}

func outputText(output object) string {
	sections := []string{"state: " + textOf(at(output, "metadata", "state"))}
	for _, key := range []string{"logs", "notebook_output", "sql_output", "dbt_output", "error", "error_trace"} {
		if content := textOf(output[key]); content != "" {
			sections = append(sections, key+":\n"+content)
		}
	}
	return strings.Join(sections, "\n\n") + cutNotice(output)
}

func cutNotice(result object) string {
	if result["truncated"] != true {
		return ""
	}
	return "\n\n" + cutMark + " " + encode(object{"note": result["note"], "next": result["next"]})
}
