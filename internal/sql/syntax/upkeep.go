package syntax

import (
	"strconv"

	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/token"
	"tarn/internal/sql/types"
)

// Optimize is OPTIMIZE, or with Purge, REORG TABLE ... APPLY (PURGE).
type Optimize struct {
	Place
	Table       *Name
	Full, Purge bool
	// Where may be nil.
	Where  Expr
	ZOrder []*Name
}

// Vacuum is VACUUM.
type Vacuum struct {
	Place
	Table *Name
	// Hours is nil without RETAIN.
	Hours        *float64
	Lite, DryRun bool
}

// Repair is FSCK REPAIR TABLE.
type Repair struct {
	Place
	Table  *Name
	DryRun bool
}

// Convert is CONVERT TO DELTA.
type Convert struct {
	Place
	Table         *Name
	NoStatistics  bool
	PartitionedBy []types.Field
}

func (*Optimize) statement() {}
func (*Vacuum) statement()   {}
func (*Repair) statement()   {}
func (*Convert) statement()  {}

// upkeepStatement gives nil if no such statement comes next.
func (p *parser) upkeepStatement(at Place) Statement {
	switch {
	case p.accept("OPTIMIZE"):
		return p.optimize(at)
	case p.accept("REORG TABLE"):
		return p.reorg(at)
	case p.accept("ANALYZE TABLE"):
		return p.analyzeTable(at)
	case p.accept("ANALYZE TABLES"):
		return p.analyzeTables(at)
	case p.accept("VACUUM"):
		return p.vacuum(at)
	case p.accept("FSCK REPAIR TABLE"):
		table := p.objectName()
		p.refuse("FSCK REPAIR TABLE with %s", "METADATA ONLY", "VERIFY")
		return &Repair{Place: at, Table: table, DryRun: p.accept("DRY RUN")}
	case p.accept("CONVERT TO DELTA"):
		convert := &Convert{Place: at, Table: p.objectName(), NoStatistics: p.accept("NO STATISTICS")}
		if p.accept("PARTITIONED BY") {
			convert.PartitionedBy = parenList(p, p.columnField)
		}
		return convert
	}
	return nil
}

// nameOrPath reads the name of a table, or a string that stands for delta.`string`.
func (p *parser) nameOrPath() *Name {
	if p.tok.Kind != token.String {
		return p.objectName()
	}
	return &Name{Place: p.place(), Parts: []string{"delta", p.stringValue()}, Quoted: true}
}

func (p *parser) optimize(at Place) Statement {
	optimize := &Optimize{Place: at, Table: p.nameOrPath(), Full: p.accept("FULL"), Where: p.exprAfter("WHERE")}
	switch {
	case !p.accept("ZORDER BY"):
	case p.at("("):
		optimize.ZOrder = parenList(p, p.dottedName)
	default:
		optimize.ZOrder = commaList(p, p.dottedName)
	}
	return optimize
}

func (p *parser) reorg(at Place) Statement {
	reorg := &Optimize{Place: at, Table: p.objectName(), Purge: true, Where: p.exprAfter("WHERE")}
	p.expect("APPLY (")
	p.refuse("REORG TABLE with %s", "UPGRADE UNIFORM", "CHECKPOINT", "SET PARQUET")
	p.expect("PURGE )")
	return reorg
}

func (p *parser) vacuum(at Place) Statement {
	vacuum, typed := &Vacuum{Place: at, Table: p.nameOrPath()}, false
	for {
		p.refuse("VACUUM %s", "USING INVENTORY")
		switch {
		case vacuum.Hours == nil && p.accept("RETAIN"):
			vacuum.Hours = p.hours()
		case !vacuum.DryRun && p.accept("DRY RUN"):
			vacuum.DryRun = true
		case typed && p.at("FULL", "LITE"):
			p.fail(p.place(), sqlerr.ParseSyntaxError, "VACUUM takes only one of FULL and LITE.")
		case p.at("FULL", "LITE"):
			vacuum.Lite, typed = p.next().Key == "LITE", true
		default:
			return vacuum
		}
	}
}

func (p *parser) hours() *float64 {
	if p.tok.Kind != token.Number && (!p.at("-") || p.peek(1).Kind != token.Number) {
		p.unexpected()
	}
	hours, _ := strconv.ParseFloat(p.number().Text, 64) // The literal has been checked.
	p.expect("HOURS")
	return &hours
}
