package syntax

import (
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/types"
)

// The kinds of object of Snowflake's Iceberg tables. A CREATE ICEBERG TABLE has the kind TableObject.
const (
	IcebergTableObject   ObjectKind = "ICEBERG TABLE"
	ExternalVolumeObject ObjectKind = "EXTERNAL VOLUME"
)

// DefineExternalVolume is CREATE EXTERNAL VOLUME.
type DefineExternalVolume struct {
	Creation
	// Locations has the entries of STORAGE_LOCATIONS.
	Locations []Options
	Options   Options
}

func (*DefineExternalVolume) statement() {}

func init() {
	snowflakeObject(objectRule{
		kind: IcebergTableObject, plural: "ICEBERG TABLES", create: (*parser).defineTable, alter: (*parser).alterIcebergTable,
	})
	snowflakeObject(objectRule{kind: ExternalVolumeObject, plural: "EXTERNAL VOLUMES", create: (*parser).defineExternalVolume})
}

func (p *parser) alterIcebergTable(head Subject) Statement {
	p.refuse("ALTER ICEBERG TABLE ... %s", "REFRESH", "CONVERT TO MANAGED")
	p.inIcebergColumns = true
	defer func() { p.inIcebergColumns = false }()
	return p.alterSnowflakeTable(head)
}

// icebergPartitioning reads what follows PARTITION BY.
func (p *parser) icebergPartitioning() []Ident {
	return parenList(p, func() Ident {
		if p.peek(1).Key == "(" {
			p.missing(p.place(), "the partition transform %s", p.tok.Key)
		}
		return p.ident()
	})
}

// icebergType reads the rest of a type whose name means something else in an Iceberg table's column.
func (p *parser) icebergType(at Place, key string) (types.Type, bool) {
	switch key {
	case "INT", "INTEGER":
		return types.Int, true
	case "LONG", "BIGINT":
		return types.BigInt, true
	case "FLOAT":
		return types.Float, true
	case "FIXED":
		p.missing(at, "the type FIXED")
	}
	t, isTime := snowflakeTimeTypes[key]
	if !isTime || p.at("(") {
		return types.Null, false
	}
	t = p.snowflakeTimeType(t)
	t.DroppedDigits = 3 // Iceberg's times are in microseconds.
	return t, true
}

func (p *parser) defineExternalVolume(head Creation) Statement {
	p.checkCreation(head)
	volume := &DefineExternalVolume{Creation: head}
	location := func() Options {
		p.expect("(")
		options := p.someOptions()
		p.expect(")")
		return options
	}
	for p.peek(1).Key == "=" {
		if volume.Locations == nil && p.accept("STORAGE_LOCATIONS =") {
			volume.Locations = parenList(p, location)
			continue
		}
		option := Option{Place: p.place(), Key: p.word()}
		if volume.Options.Find(option.Key) != nil {
			p.fail(option.Place, sqlerr.ParseSyntaxError, "Duplicate property '%s'.", option.Key)
		}
		p.next()
		p.optionValue(&option)
		volume.Options = append(volume.Options, option)
	}
	return volume
}
