package syntax

import (
	"slices"
	"strings"

	"tarn/internal/sql/sqlerr"
)

// PipeObject is Snowflake's pipe.
const PipeObject ObjectKind = "PIPE"

// fileMark stands for the file in a pipe's COPY, as in MiniFlake.
const fileMark = "{FILE}"

// CreatePipe is CREATE PIPE.
type CreatePipe struct {
	Creation
	Options Options
	Copy    string
}

// AlterPipe is ALTER PIPE. Its Options are those of SET, or those of REFRESH.
type AlterPipe struct {
	Subject
	Refresh bool
	Options Options
	// Files are those of SYSTEM$INSERT_FILES, which is how Snowpipe's REST call reaches a warehouse.
	Files []string
}

func (*CreatePipe) statement() {}
func (*AlterPipe) statement()  {}

func init() {
	snowflakeObject(objectRule{kind: PipeObject, plural: "PIPES", alter: (*parser).alterPipe, create: func(p *parser, head Creation) Statement {
		create := &CreatePipe{Creation: head, Options: p.options()}
		p.expect("AS")
		create.Copy = p.storedText("a pipe", func() { p.pipeCopy() })
		return create
	}})
}

func (p *parser) alterPipe(head Subject) Statement {
	alter := &AlterPipe{Subject: head}
	switch {
	case p.accept("SYSTEM$INSERT_FILES"):
		alter.Files = parenList(p, p.stringValue)
	case p.accept("REFRESH"):
		alter.Refresh, alter.Options = true, p.options()
	case p.accept("UNSET"):
		for _, key := range commaList(p, p.word) {
			alter.Options = append(alter.Options, Option{Place: head.Place, Key: key})
		}
	default:
		if p.expect("SET"); !p.moreOptions(&alter.Options) {
			p.unexpected()
		}
	}
	return alter
}

// ParsePipeCopy reads the COPY of a pipe. The result names no file: the caller adds the option FILES.
func (in Reader) ParsePipeCopy(text string) (*LoadTable, error) {
	return run(in.grammar(), text, (*parser).pipeCopy)
}

func (p *parser) pipeCopy() *LoadTable {
	at := p.place()
	load, ok := p.statement().(*LoadTable)
	if !ok {
		p.fail(at, sqlerr.Snowflake("002000", "42601"), "The definition of a pipe must be a COPY INTO a table.")
	}
	if location, ok := load.Location.(*Literal); ok {
		if location.Text = strings.TrimSuffix(location.Text, fileMark); strings.Contains(location.Text, fileMark) {
			p.missing(at, "%s other than at the end of the location", fileMark)
		}
	}
	load.Options = slices.DeleteFunc(load.Options, func(option Option) bool {
		return option.Key == "FILES" && slices.Equal(option.List, []string{fileMark})
	})
	for _, option := range load.Options {
		aborts := option.Key == "ON_ERROR" && strings.EqualFold(option.Text, "ABORT_STATEMENT")
		if aborts || slices.Contains([]string{"FILES", "FORCE", "PURGE", "SIZE_LIMIT", "RETURN_FAILED_ONLY", "VALIDATION_MODE"}, option.Key) {
			p.fail(option.Place, sqlerr.Snowflake("093200", "0A000"), "Invalid copy option: pipes do not support this use of %s.", option.Key)
		}
	}
	if load.Options.Find("ON_ERROR") == nil {
		load.Options = append(load.Options, Option{Place: at, Key: "ON_ERROR", Text: "SKIP_FILE"})
	}
	return load
}
