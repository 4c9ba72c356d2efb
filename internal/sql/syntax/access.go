package syntax

// The securables of Unity Catalog that govern buckets.
const (
	ExternalLocationObject  ObjectKind = "EXTERNAL LOCATION"
	StorageCredentialObject ObjectKind = "STORAGE CREDENTIAL"
)

// AccessTarget is the external location or storage credential that a statement is about.
type AccessTarget struct {
	Place
	Kind ObjectKind
	Name *Name
}

// CreateLocation is CREATE EXTERNAL LOCATION.
type CreateLocation struct {
	AccessTarget
	IfNotExists              bool
	URL, Credential, Comment string
}

// AlterAccess is ALTER of an external location or a storage credential. What is nil stays as it is.
type AlterAccess struct {
	AccessTarget
	NewName, Owner, URL, Credential *string
	Force                           bool
}

// DropAccess is DROP of one.
type DropAccess struct {
	AccessTarget
	IfExists, Force bool
}

// DescribeAccess is DESCRIBE of one.
type DescribeAccess struct{ AccessTarget }

// ShowAccess is SHOW EXTERNAL LOCATIONS or SHOW STORAGE CREDENTIALS.
type ShowAccess struct {
	Place
	Kind ObjectKind
}

func (*CreateLocation) statement() {}
func (*AlterAccess) statement()    {}
func (*DropAccess) statement()     {}
func (*DescribeAccess) statement() {}
func (*ShowAccess) statement()     {}

// accessStatement gives nil if no such statement comes next.
func (p *parser) accessStatement(at Place) Statement {
	if p.accept("CREATE EXTERNAL LOCATION") {
		return p.createLocation(at)
	}
	if !p.at("ALTER", "DROP", "DESCRIBE", "DESC", "SHOW") {
		return nil
	}
	for _, kind := range []ObjectKind{ExternalLocationObject, StorageCredentialObject} {
		switch phrase := string(kind); {
		case p.accept("ALTER " + phrase):
			return p.alterAccess(AccessTarget{at, kind, p.objectName()})
		case p.accept("DROP " + phrase):
			return &DropAccess{IfExists: p.accept("IF EXISTS"), AccessTarget: AccessTarget{at, kind, p.objectName()}, Force: p.accept("FORCE")}
		case p.accept("DESCRIBE "+phrase, "DESC "+phrase):
			return &DescribeAccess{AccessTarget{at, kind, p.objectName()}}
		case p.accept("SHOW " + phrase + "S"):
			return &ShowAccess{at, kind}
		}
	}
	return nil
}

func (p *parser) createLocation(at Place) Statement {
	create := &CreateLocation{IfNotExists: p.accept("IF NOT EXISTS"), AccessTarget: AccessTarget{at, ExternalLocationObject, p.objectName()}}
	p.expect("URL")
	create.URL = p.stringValue()
	p.expect("WITH (")
	p.accept("STORAGE")
	p.expect("CREDENTIAL")
	create.Credential = p.word()
	p.expect(")")
	if p.accept("COMMENT") {
		create.Comment = p.stringValue()
	}
	return create
}

func (p *parser) alterAccess(target AccessTarget) Statement {
	alter := &AlterAccess{AccessTarget: target}
	switch isLocation := target.Kind == ExternalLocationObject; {
	case p.accept("RENAME TO"):
		alter.NewName = new(p.word())
	case p.accept("SET OWNER TO", "OWNER TO"):
		alter.Owner = new(p.principal())
	case isLocation && p.accept("SET URL"):
		alter.URL, alter.Force = new(p.stringValue()), p.accept("FORCE")
	case isLocation && p.accept("SET STORAGE CREDENTIAL"):
		alter.Credential = new(p.word())
	default:
		p.refuse("ALTER "+string(target.Kind)+" with %s", "SET TAGS", "UNSET TAGS")
		p.unexpected()
	}
	return alter
}
