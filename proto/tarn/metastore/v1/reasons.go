// Package metastorev1 is the metastore's gRPC interface: Unity Catalog, SQL
// warehouses with their replicas, and the query history.
package metastorev1

// The reasons that the metastore's faults carry. They are Unity Catalog's error codes.
const (
	ReasonCatalogDoesNotExist  = "CATALOG_DOES_NOT_EXIST"
	ReasonSchemaDoesNotExist   = "SCHEMA_DOES_NOT_EXIST"
	ReasonTableDoesNotExist    = "TABLE_DOES_NOT_EXIST"
	ReasonVolumeDoesNotExist   = "VOLUME_DOES_NOT_EXIST"
	ReasonFunctionDoesNotExist = "FUNCTION_DOES_NOT_EXIST"

	ReasonCatalogAlreadyExists  = "CATALOG_ALREADY_EXISTS"
	ReasonSchemaAlreadyExists   = "SCHEMA_ALREADY_EXISTS"
	ReasonTableAlreadyExists    = "TABLE_ALREADY_EXISTS"
	ReasonVolumeAlreadyExists   = "VOLUME_ALREADY_EXISTS"
	ReasonFunctionAlreadyExists = "FUNCTION_ALREADY_EXISTS"

	ReasonCredentialDoesNotExist  = "STORAGE_CREDENTIAL_DOES_NOT_EXIST"
	ReasonCredentialAlreadyExists = "STORAGE_CREDENTIAL_ALREADY_EXISTS"
	ReasonLocationDoesNotExist    = "EXTERNAL_LOCATION_DOES_NOT_EXIST"
	ReasonLocationAlreadyExists   = "EXTERNAL_LOCATION_ALREADY_EXISTS"
	// ReasonHasDependants is given when a credential or a location that is in use would be changed or deleted.
	ReasonHasDependants = "INVALID_STATE"

	ReasonCatalogNotEmpty = "CATALOG_NOT_EMPTY"
	ReasonSchemaNotEmpty  = "SCHEMA_NOT_EMPTY"

	// ReasonWrongTableKind is given when a view would replace a table.
	ReasonWrongTableKind = "WRONG_TABLE_KIND"
	// ReasonLocationOverlap is given when an external location lies in, or holds, other storage.
	ReasonLocationOverlap = "LOCATION_OVERLAP"

	ReasonKeyAlreadyExists = "CONSTRAINT_ALREADY_EXISTS_IN_SCHEMA"
	ReasonKeyDoesNotExist  = "CONSTRAINT_DOES_NOT_EXIST"
	// ReasonKeyIsReferenced is given when a foreign key would lose its primary key.
	ReasonKeyIsReferenced = "KEY_IS_REFERENCED"

	// These two are for warehouses and replicas.
	ReasonResourceDoesNotExist  = "RESOURCE_DOES_NOT_EXIST"
	ReasonResourceAlreadyExists = "RESOURCE_ALREADY_EXISTS"
)

// Where the metastore says that it is.
const (
	Cloud             = "aws"
	Region            = "local"
	GlobalMetastoreID = Cloud + ":" + Region + ":" + MetastoreID
)

// What a new instance holds.
const (
	MetastoreID        = "7a54e0c1-0000-4000-8000-000000000001"
	DefaultCatalog     = "main"
	DefaultSchema      = "default"
	InformationSchema  = "information_schema"
	DefaultWarehouseID = "0000000000000001"
)
