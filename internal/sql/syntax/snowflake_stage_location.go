package syntax

import (
	"slices"
	"strings"

	"tarn/internal/sql/dialect"
	"tarn/internal/sql/sqlerr"
)

// StageLocation is a stage and a path in it.
type StageLocation struct {
	// Name is that of the stage, or of its table if OfTable is set. It is nil for the user's stage.
	Name    []string
	OfTable bool
	// Path has no slash at its start, and no two in a row.
	Path string
}

// ParseStageLocation reads @name/path, @%table/path or @~/path.
func ParseStageLocation(text string) (StageLocation, error) {
	rest, isStage := strings.CutPrefix(strings.TrimSpace(text), "@")
	var location StageLocation
	var name strings.Builder
	quoted := false
	for i, r := range rest {
		if quoted = quoted != (r == '"'); r == '/' && !quoted {
			location.Path = cleanStagePath(rest[i:])
			break
		}
		if r == '%' && !quoted && !location.OfTable && (i == 0 || rest[i-1] == '.') {
			location.OfTable = true
			continue
		}
		name.WriteRune(r)
	}
	if isStage && name.String() == "~" && !location.OfTable {
		return location, nil
	}
	var err error
	if location.Name, err = Reader(dialect.Snowflake).ParseName(name.String()); err != nil || !isStage {
		return location, sqlerr.New(sqlerr.ParseSyntaxError, "Invalid stage location '%s': it must be @name, @%%table or @~, and then a path.", clip(text))
	}
	return location, nil
}

func cleanStagePath(path string) string {
	names := slices.DeleteFunc(strings.Split(path, "/"), func(name string) bool { return name == "" })
	if len(names) > 0 && strings.HasSuffix(path, "/") {
		names = append(names, "")
	}
	return strings.Join(names, "/")
}
