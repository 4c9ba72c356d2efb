// Package identity says who makes a request. Tarn has one user, and every token stands for it.
package identity

// CurrentUser is the name of the user who owns every object and runs every statement.
const CurrentUser = "admin@tarn.local"

// WorkspaceID is the number of the one workspace, which clients expect as text.
const WorkspaceID = "1000000000000001"

// CurrentUserID is the user's number in the SCIM API and the query history.
const CurrentUserID int64 = 2000000000000001

// The two groups that every workspace has.
const (
	UsersGroup  = "users"
	AdminsGroup = "admins"
)

// AccountUsersGroup holds every user. Unlike the groups of a workspace, it takes Unity Catalog's grants.
const AccountUsersGroup = "account users"

// The S3 key in clients' settings while Tarn checks none. MinIO's client wants a secret of eight characters.
const (
	AnyAccessKey = "any"
	AnySecretKey = "anysecret"
)
