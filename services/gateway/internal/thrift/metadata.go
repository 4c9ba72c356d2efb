package thrift

import (
	"context"
	"fmt"
	"strings"

	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/thrift/tcli"
)

// listingRequest is the request of any metadata call that gives rows.
type listingRequest interface {
	GetSessionHandle() *tcli.TSessionHandle
	GetGetDirectResults() *tcli.TSparkGetDirectResults
}

// listings gives each kind of call its words in the query history, and its type of operation.
var listings = map[warehousev1.MetadataKind]struct {
	subject   string
	operation tcli.TOperationType
}{
	warehousev1.MetadataKind_METADATA_KIND_CATALOGS:     {"catalogs", tcli.TOperationType_GET_CATALOGS},
	warehousev1.MetadataKind_METADATA_KIND_SCHEMAS:      {"schemas", tcli.TOperationType_GET_SCHEMAS},
	warehousev1.MetadataKind_METADATA_KIND_TABLES:       {"tables", tcli.TOperationType_GET_TABLES},
	warehousev1.MetadataKind_METADATA_KIND_TABLE_TYPES:  {"table types", tcli.TOperationType_GET_TABLE_TYPES},
	warehousev1.MetadataKind_METADATA_KIND_COLUMNS:      {"columns", tcli.TOperationType_GET_COLUMNS},
	warehousev1.MetadataKind_METADATA_KIND_FUNCTIONS:    {"functions", tcli.TOperationType_GET_FUNCTIONS},
	warehousev1.MetadataKind_METADATA_KIND_PRIMARY_KEYS: {"primary keys", tcli.TOperationType_UNKNOWN},
	warehousev1.MetadataKind_METADATA_KIND_FOREIGN_KEYS: {"foreign keys", tcli.TOperationType_UNKNOWN},
	warehousev1.MetadataKind_METADATA_KIND_TYPES:        {"types", tcli.TOperationType_GET_TYPE_INFO},
}

// list runs a metadata call in its session. The rows go in Thrift's columns, since JDBC reads these as empty in Arrow.
func (x *exchange) list(ctx context.Context, request listingRequest, call *warehousev1.MetadataCall) (*tcli.TExecuteStatementResp, error) {
	in, err := x.findSession(ctx, request.GetSessionHandle())
	if err != nil {
		return nil, err
	}
	started, err := x.execute(ctx, in, &warehousev1.ExecuteRequest{
		Metadata: call, Text: historyText(call), Presentation: presentation{}.String(), WaitMs: longestRun.Milliseconds(), CancelAfterWait: true,
	})
	if err != nil {
		return nil, err
	}
	return started.announce(ctx, listings[call.GetKind()].operation, request.GetGetDirectResults())
}

// historyText tells a person what was asked. It is never run.
func historyText(call *warehousev1.MetadataCall) string {
	words := []string{"Listing " + listings[call.GetKind()].subject}
	add := func(label string, value *string) {
		if value != nil {
			words = append(words, fmt.Sprintf("%s %q", label, *value))
		}
	}
	addNames := func(prefix string, names *warehousev1.MetadataNames) {
		if names != nil {
			add(prefix+"catalog", names.Catalog)
			add(prefix+"schema", names.Schema)
			add(prefix+"name", names.Name)
		}
	}
	addNames("", call.GetNames())
	add("column", call.Column)
	addNames("parent ", call.GetParent())
	return strings.Join(words, ", ")
}

func namesOf(catalog, schema, name *string) *warehousev1.MetadataNames {
	return &warehousev1.MetadataNames{Catalog: catalog, Schema: schema, Name: name}
}

func (x *exchange) getTypeInfo(ctx context.Context, r *tcli.TGetTypeInfoReq) (*tcli.TExecuteStatementResp, error) {
	return x.list(ctx, r, &warehousev1.MetadataCall{Kind: warehousev1.MetadataKind_METADATA_KIND_TYPES})
}

func (x *exchange) getTableTypes(ctx context.Context, r *tcli.TGetTableTypesReq) (*tcli.TExecuteStatementResp, error) {
	return x.list(ctx, r, &warehousev1.MetadataCall{Kind: warehousev1.MetadataKind_METADATA_KIND_TABLE_TYPES})
}

func (x *exchange) getCatalogs(ctx context.Context, r *tcli.TGetCatalogsReq) (*tcli.TExecuteStatementResp, error) {
	return x.list(ctx, r, &warehousev1.MetadataCall{Kind: warehousev1.MetadataKind_METADATA_KIND_CATALOGS})
}

func (x *exchange) getSchemas(ctx context.Context, r *tcli.TGetSchemasReq) (*tcli.TExecuteStatementResp, error) {
	return x.list(ctx, r, &warehousev1.MetadataCall{
		Kind: warehousev1.MetadataKind_METADATA_KIND_SCHEMAS, Names: namesOf(r.CatalogName, r.SchemaName, nil),
	})
}

func (x *exchange) getTables(ctx context.Context, r *tcli.TGetTablesReq) (*tcli.TExecuteStatementResp, error) {
	return x.list(ctx, r, &warehousev1.MetadataCall{
		Kind: warehousev1.MetadataKind_METADATA_KIND_TABLES, Names: namesOf(r.CatalogName, r.SchemaName, r.TableName), TableTypes: r.TableTypes,
	})
}

func (x *exchange) getColumns(ctx context.Context, r *tcli.TGetColumnsReq) (*tcli.TExecuteStatementResp, error) {
	return x.list(ctx, r, &warehousev1.MetadataCall{
		Kind: warehousev1.MetadataKind_METADATA_KIND_COLUMNS, Names: namesOf(r.CatalogName, r.SchemaName, r.TableName), Column: r.ColumnName,
	})
}

func (x *exchange) getFunctions(ctx context.Context, r *tcli.TGetFunctionsReq) (*tcli.TExecuteStatementResp, error) {
	return x.list(ctx, r, &warehousev1.MetadataCall{
		Kind: warehousev1.MetadataKind_METADATA_KIND_FUNCTIONS, Names: namesOf(r.CatalogName, r.SchemaName, r.FunctionName),
	})
}

func (x *exchange) getPrimaryKeys(ctx context.Context, r *tcli.TGetPrimaryKeysReq) (*tcli.TExecuteStatementResp, error) {
	return x.list(ctx, r, &warehousev1.MetadataCall{
		Kind: warehousev1.MetadataKind_METADATA_KIND_PRIMARY_KEYS, Names: namesOf(r.CatalogName, r.SchemaName, r.TableName),
	})
}

func (x *exchange) getCrossReference(ctx context.Context, r *tcli.TGetCrossReferenceReq) (*tcli.TExecuteStatementResp, error) {
	return x.list(ctx, r, &warehousev1.MetadataCall{
		Kind:   warehousev1.MetadataKind_METADATA_KIND_FOREIGN_KEYS,
		Names:  namesOf(r.ForeignCatalogName, r.ForeignSchemaName, r.ForeignTableName),
		Parent: namesOf(r.ParentCatalogName, r.ParentSchemaName, r.ParentTableName),
	})
}
