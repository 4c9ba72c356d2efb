package readfiles

import (
	"context"
	"slices"

	"tarn/internal/sql/functions"
	"tarn/internal/sql/plan"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/types"
	"tarn/services/warehouse/internal/parquetscan"
	"tarn/services/warehouse/internal/readfiles/listing"
)

func (r Reader) openParquet(ctx context.Context, req *request) (contents, error) {
	merge := req.options.flag("mergeSchema", req.function)
	if !req.infersTypes() {
		req.options.fail(sqlerr.Missing(sqlerr.Pos{}, "inferColumnTypes => false for Parquet files"))
	}
	if err := req.options.finish(req.format); err != nil {
		return contents{}, err
	}
	footers, files := make([][]footerColumn, len(req.files)), make([]parquetscan.File, len(req.files))
	for i, file := range req.files {
		err := ctx.Err()
		if err == nil {
			footers[i], files[i].Footer, err = readFooter(r.Lake, file)
		}
		if err != nil {
			return contents{}, err
		}
		files[i].Path = r.Lake.OSPath(file.Path)
	}
	columns, err := req.parquetColumns(footers, merge)
	if err != nil {
		return contents{}, err
	}
	found := &parquetContents{columns: columns, env: &functions.Env{Zone: r.Zone}, plan: func(scan *parquetscan.Scan) plan.Node { return scan.Plan(ctx) }}
	for i, file := range req.files {
		misfits, err := req.misfits(file, footers[i], columns)
		if err != nil {
			return contents{}, err
		}
		found.add(files[i], i, file.Name, misfits)
	}
	return contents{columns: columns, read: found.read}, nil
}

// parquetColumns gives the columns to read. Without merge, the first file decides them.
func (req *request) parquetColumns(footers [][]footerColumn, merge bool) ([]types.Field, error) {
	columns := req.schema
	for i, footer := range footers {
		if req.schema != nil || i > 0 && !merge {
			break
		}
		var fields []types.Field
		for _, column := range footer {
			if column.illegal != nil {
				return nil, column.illegal
			}
			fields = append(fields, column.Field)
		}
		if err := checkNames(fields); err != nil {
			return nil, err
		}
		columns = mergeFields(columns, fields)
	}
	if len(columns)+len(req.known) == 0 {
		return nil, req.noSchema()
	}
	columns, err := req.evolved(columns)
	if err != nil {
		return nil, err
	}
	columns = req.withoutPartitions(req.hinted(columns))
	return columns, req.checkColumns(columns, func(t types.Type) bool {
		return t.Kind == types.KindNull || t.Kind == types.KindStruct && len(t.Fields) == 0
	})
}

// mergeFields keeps the earlier type where two cannot be merged. Checking the files then names the culprit.
func mergeFields(earlier, later []types.Field) []types.Field {
	merged := slices.Clone(earlier)
	for _, field := range later {
		if at := findField(earlier, field.Name); at >= 0 {
			merged[at].Type = mergeTypes(merged[at].Type, field.Type)
		} else {
			merged = append(merged, field)
		}
	}
	return merged
}

func mergeTypes(earlier, later types.Type) types.Type {
	switch {
	case earlier.Kind != later.Kind || !earlier.IsNested():
		if widens(earlier, later) {
			return later
		}
		return earlier
	case earlier.Kind == types.KindArray:
		return types.Array(mergeTypes(*earlier.Element, *later.Element))
	case earlier.Kind == types.KindMap:
		return types.Map(mergeTypes(*earlier.Key, *later.Key), mergeTypes(*earlier.Element, *later.Element))
	}
	return types.Struct(mergeFields(earlier.Fields, later.Fields)...)
}

// widens reports whether Spark reads a stored value as another type, which loses nothing.
func widens(stored, to types.Type) bool {
	switch {
	case stored.IsIntegral() && to.IsIntegral(), stored.IsFloating() && to.IsFloating():
		return stored.Kind <= to.Kind
	case stored.IsIntegral() && to.Kind == types.KindDouble:
		return stored.Kind <= types.KindInt
	case to.Kind == types.KindDecimal && (stored.IsIntegral() || stored.Kind == types.KindDecimal):
		exact := stored.AsDecimal()
		return exact.Scale <= to.Scale && exact.Precision-exact.Scale <= to.Precision-to.Scale
	case stored.Kind == types.KindDate && to.Kind == types.KindTimestampNTZ,
		stored.Kind == types.KindTimestampNTZ && to.Kind == types.KindTimestamp:
		return true
	case stored.Kind == types.KindStruct && to.Kind == types.KindVariant: // Older writers do not mark the group.
		return len(stored.Fields) == 2 && findField(stored.Fields, "value") >= 0 && findField(stored.Fields, "metadata") >= 0 &&
			stored.Fields[0].Type.Equal(types.Binary) && stored.Fields[1].Type.Equal(types.Binary)
	}
	return !stored.IsNested() && stored.Equal(to)
}

// compare reports whether a stored value can be read as a type, and if so whether no field is left out.
func compare(stored, to types.Type) (fits, whole bool) {
	switch {
	case stored.Kind != to.Kind || !stored.IsNested():
		return widens(stored, to), true
	case stored.Kind == types.KindArray:
		return compare(*stored.Element, *to.Element)
	case stored.Kind == types.KindMap:
		keysFit, wholeKeys := compare(*stored.Key, *to.Key)
		fits, whole = compare(*stored.Element, *to.Element)
		return fits && keysFit, whole && wholeKeys
	}
	fits, whole = true, true
	for _, field := range stored.Fields {
		fieldFits, wholeField := true, false
		if at := findField(to.Fields, field.Name); at >= 0 {
			fieldFits, wholeField = compare(field.Type, to.Fields[at].Type)
		}
		fits, whole = fits && fieldFits, whole && wholeField
	}
	return fits, whole
}

// misfits gives the columns of a file that are to be rescued, and makes sure that reading the others changes no value.
func (req *request) misfits(file listing.File, footer []footerColumn, columns []types.Field) (misfits []types.Field, err error) {
	for _, stored := range footer {
		at := findField(columns, stored.Name)
		if at < 0 && (req.rescued == "" || len(req.withoutPartitions([]types.Field{stored.Field})) == 0) {
			continue
		}
		if stored.illegal != nil {
			return nil, stored.illegal
		}
		if at < 0 {
			misfits = append(misfits, stored.Field)
			continue
		}
		name, wanted := types.Quote(stored.Name), columns[at].Type
		switch fits, whole := compare(stored.Type, wanted); {
		case fits && (whole || req.rescued == ""):
		case req.rescued == "":
			return nil, sqlerr.New(sqlerr.FailedReadFile.Sub("PARQUET_COLUMN_DATA_TYPE_MISMATCH"),
				"Error while reading file %s: the column %s is %s, which cannot be read as %s.", file.Name, name, stored.Type, wanted)
		case fits || stored.Type.Kind == types.KindStruct && wanted.Kind == types.KindStruct:
			return nil, sqlerr.Missing(sqlerr.Pos{}, "rescuing a part of a Parquet struct: the column %s of %s is %s, not %s", name, file.Name, stored.Type, wanted)
		default:
			misfits = append(misfits, stored.Field)
		}
	}
	return misfits, nil
}
