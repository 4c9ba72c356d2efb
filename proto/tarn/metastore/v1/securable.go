package metastorev1

import "strings"

// The reasons for which a change of grants is refused.
const (
	ReasonPrivilegeNotApplicable = "PRIVILEGE_NOT_APPLICABLE_TO_ENTITY"
	ReasonPrincipalDoesNotExist  = "PRINCIPAL_DOES_NOT_EXIST"
)

const securablePrefix = "SECURABLE_KIND_"

// Word gives the kind as Databricks spells it, such as SCHEMA.
func (x SecurableKind) Word() string { return strings.TrimPrefix(x.String(), securablePrefix) }

// SecurableKindNamed is the inverse of Word. Any other word gives the unspecified kind.
func SecurableKindNamed(word string) SecurableKind {
	return SecurableKind(SecurableKind_value[securablePrefix+strings.ReplaceAll(word, " ", "_")])
}
