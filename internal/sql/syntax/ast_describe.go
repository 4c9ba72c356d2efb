package syntax

// Describe is DESCRIBE [TABLE] [EXTENDED] Table [Column] [AS JSON].
type Describe struct {
	Place
	Table    *Name
	Extended bool
	Column   *Name
	AsJSON   bool
}

// DescribeHistory is DESCRIBE HISTORY Table [LIMIT Limit], as a statement or in FROM.
// Here and in DescribeDetail, 'path' is parsed as delta.`path`.
type DescribeHistory struct {
	Place
	Table *Name
	Limit *int
}

// DescribeDetail is DESCRIBE DETAIL Table.
type DescribeDetail struct {
	Place
	Table *Name
}

// DescribeQuery is DESCRIBE [QUERY] Query.
type DescribeQuery struct {
	Place
	Query *Query
}

// DescribeObject is DESCRIBE of a catalog, schema, volume or function.
type DescribeObject struct {
	Place
	Kind     ObjectKind
	Extended bool
	Name     *Name
}

// ShowCreate is SHOW CREATE TABLE Table.
type ShowCreate struct {
	Place
	Table *Name
}

// ShowExtended is SHOW TABLE EXTENDED [IN In] LIKE Pattern.
type ShowExtended struct {
	Place
	In      *Name
	Pattern string
}

// ShowPartitions is SHOW PARTITIONS Table [PARTITION (Partition)].
type ShowPartitions struct {
	Place
	Table     *Name
	Partition []PartitionValue
}

// ShowCurrent is SHOW CURRENT SCHEMA.
type ShowCurrent struct {
	Place
}

// ListFiles is LIST 'Location' [LIMIT Limit].
type ListFiles struct {
	Place
	Location string
	Limit    *int
	// Credential is nil unless one is named.
	Credential *Name
}

func (*Describe) statement()        {}
func (*DescribeHistory) statement() {}
func (*DescribeDetail) statement()  {}
func (*DescribeQuery) statement()   {}
func (*DescribeObject) statement()  {}
func (*ShowCreate) statement()      {}
func (*ShowExtended) statement()    {}
func (*ShowPartitions) statement()  {}
func (*ShowCurrent) statement()     {}
func (*ListFiles) statement()       {}

func (*DescribeHistory) relation() {}
