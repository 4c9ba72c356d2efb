package readfiles

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"tarn/internal/sql/plan"
	"tarn/internal/sql/scalar"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/types"
	"tarn/services/warehouse/internal/duck"
	"tarn/services/warehouse/internal/readfiles/records"
)

// scanFunction is the table function of DuckDB's that runs a records.Scan, given as JSON.
const scanFunction = "tarn_records"

// openRecords opens the formats that Tarn parses itself.
func (r Reader) openRecords(ctx context.Context, req *request) (found contents, err error) {
	scan := &records.Scan{Source: req.recordSource()}
	inference := req.inference()
	if err := req.options.finish(req.format); err != nil {
		return contents{}, err
	}
	switch {
	case req.format == records.Text || req.format == records.Binary:
		err = req.useFixedColumns(scan)
	case scan.VariantColumn != "":
		err = req.useVariantColumn(scan)
	case req.schema != nil:
		err = req.useSchema(scan)
	default:
		err = r.inferColumns(ctx, req, scan, inference)
	}
	if err == nil {
		err = req.checkRecordColumns(scan)
	}
	if err == nil {
		err = r.DB.RegisterTable(scanFunction, r.bindScan)
	}
	read := func(columns []*plan.Column, from origin) (plan.Node, plan.Expr, error) {
		encoded, err := json.Marshal(scan)
		rescued := plan.NewColumn("", types.String)
		return &plan.TableFunction{
			SQL: scanFunction + "($1)", Args: []plan.Expr{plan.String(string(encoded))},
			Columns: append(slices.Clip(columns), rescued, from.fileIndex, cmp.Or(from.position, plan.NewColumn("", types.BigInt))),
		}, rescued.Ref(), err
	}
	return contents{columns: scan.Columns, read: read, scan: scan}, err
}

func (req *request) useFixedColumns(scan *records.Scan) error {
	scan.Columns = records.TextColumns
	if req.format == records.Binary {
		scan.Columns = records.BinaryColumns
		scan.Files = slices.Clone(scan.Files)
		for i, file := range scan.Files {
			if strings.HasPrefix(file.Name, "/Volumes/") {
				scan.Files[i].Name = "dbfs:" + file.Name
			}
		}
	}
	given := req.withoutPartitions(req.schema)
	if req.format == records.Text && len(given) == 1 && given[0].Type.Kind == types.KindString {
		scan.Columns = given
	}
	for _, column := range req.withoutPartitions(req.hinted(given)) {
		if at := findField(scan.Columns, column.Name); at < 0 || !scan.Columns[at].Type.Equal(column.Type) {
			return sqlerr.New(sqlerr.UnsupportedTypeForSource, "The format %s has the columns %s, and not %s %s.",
				req.format, types.Struct(scan.Columns...), types.Quote(column.Name), column.Type)
		}
	}
	return nil
}

func (req *request) useVariantColumn(scan *records.Scan) error {
	scan.Columns = []types.Field{{Name: scan.VariantColumn, Type: types.Variant}}
	if req.schema != nil || req.hints != nil || req.rescued != "" {
		return sqlerr.New(sqlerr.InvalidParameterValue, "The option singleVariantColumn cannot be used with schema, schemaHints or rescuedDataColumn.")
	}
	return nil
}

func (req *request) useSchema(scan *records.Scan) error {
	scan.Columns = req.withoutPartitions(req.schema)
	if at := findField(scan.Columns, req.rescued); at >= 0 && scan.Columns[at].Type.Kind == types.KindString {
		scan.Columns = slices.Delete(scan.Columns, at, at+1)
	}
	_, err := scan.Spelling.Parser()
	return err
}

func (r Reader) inferColumns(ctx context.Context, req *request, scan *records.Scan, how records.Inference) (err error) {
	if scan.Columns, scan.Sampled, err = records.Infer(ctx, r.Lake, &scan.Source, how); err != nil {
		return err
	}
	if scan.Columns, err = req.evolved(scan.Columns); err != nil {
		return err
	}
	if scan.Columns = req.hinted(scan.Columns); len(scan.Columns) == 0 {
		return req.noSchema()
	}
	if len(scan.Columns) == 1 && req.format == records.JSON && scan.Columns[0].Name == scan.CorruptColumn && req.rescued == "" {
		return sqlerr.New(sqlerr.UnsupportedFeature.Sub("QUERY_ONLY_CORRUPT_RECORD_COLUMN"),
			"No record of %s is a JSON object. A document of several lines needs the option multiLine.", req.location)
	}
	for _, column := range scan.Columns {
		scan.Guessed = append(scan.Guessed, !req.isHinted(column.Name))
	}
	return nil
}

func (req *request) checkRecordColumns(scan *records.Scan) error {
	if at := findField(scan.Columns, scan.CorruptColumn); at >= 0 && scan.Columns[at].Type.Kind != types.KindString {
		return sqlerr.New(sqlerr.InvalidParameterValue,
			"The column %s takes malformed records, so it must be a STRING.", types.Quote(scan.CorruptColumn))
	}
	return req.checkColumns(scan.Columns, func(t types.Type) bool {
		switch t.Kind {
		case types.KindVariant:
			return req.format != records.JSON
		case types.KindArray:
			return false
		case types.KindMap:
			return t.Key.Kind != types.KindString
		case types.KindStruct:
			return len(t.Fields) == 0
		}
		return !scalar.Reads(t)
	})
}

func (r Reader) bindScan(encoded string) (duck.Table, error) {
	const bytesPerRow = 100
	var scan records.Scan
	if err := json.Unmarshal([]byte(encoded), &scan); err != nil {
		return duck.Table{}, err
	}
	table := duck.Table{
		Columns: scan.Outputs(),
		Open:    func(wanted []bool) (func() (arrow.RecordBatch, error), error) { return scan.Batches(r.Lake, wanted) },
	}
	for _, file := range scan.Files {
		table.Rows += uint(file.Size/bytesPerRow) + 1
	}
	return table, nil
}
