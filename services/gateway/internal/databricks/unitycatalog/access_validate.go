package unitycatalog

import (
	"cmp"

	"github.com/gin-gonic/gin"

	"tarn/internal/fault"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	"tarn/services/gateway/internal/databricks/rest"
)

type validation struct {
	CredentialName string   `json:"storage_credential_name"`
	Role           *iamRole `json:"aws_iam_role"`
	LocationName   string   `json:"external_location_name"`
	URL            string   `json:"url"`
	ReadOnly       bool     `json:"read_only"`
}

type validationResult struct {
	Operation string `json:"operation"`
	Result    string `json:"result"`
	Message   string `json:"message,omitempty"`
}

func (a api) validateCredential(c *gin.Context) (any, error) {
	var asked validation
	if err := rest.Decode(c, &asked); err != nil {
		return nil, err
	}
	if err := a.completeValidation(c, &asked); err != nil {
		return nil, err
	}
	found, err := a.metastore.ProbeURL(c, &metastorev1.ProbeURLRequest{Url: asked.URL})
	if err != nil {
		return nil, err
	}
	absent := found.GetUnreadable()
	if !found.GetExists() {
		absent = cmp.Or(absent, "Nothing exists at "+asked.URL+".")
	}
	results := []validationResult{resultOf("READ", found.GetUnreadable()), resultOf("LIST", found.GetUnreadable())}
	if !asked.ReadOnly {
		results = append(results, resultOf("WRITE", found.GetUnwritable()), resultOf("DELETE", found.GetUnwritable()))
	}
	results = append(results, resultOf("PATH_EXISTS", absent))
	// Databricks spells the field in one way, and its Python SDK has read it in both.
	return gin.H{"isDir": found.GetIsFolder(), "is_dir": found.GetIsFolder(), "results": results}, nil
}

// completeValidation fills in what the named credential and location say.
func (a api) completeValidation(c *gin.Context, asked *validation) error {
	switch {
	case (asked.CredentialName == "") == (asked.Role == nil):
		return fault.Invalidf("Give either storage_credential_name or aws_iam_role.")
	case asked.LocationName == "" && asked.URL == "":
		return fault.Invalidf("Give external_location_name or url.")
	}
	for _, named := range []*metastorev1.GetAccessRequest{{Kind: credentialKind, Name: asked.CredentialName}, {Kind: locationKind, Name: asked.LocationName}} {
		if named.GetName() == "" {
			continue
		}
		reply, err := a.metastore.GetAccess(c, named)
		if err != nil {
			return err
		}
		asked.URL = cmp.Or(asked.URL, reply.GetAccess().GetUrl())
		asked.ReadOnly = asked.ReadOnly || reply.GetAccess().GetReadOnly()
	}
	return nil
}

func resultOf(operation, problem string) validationResult {
	if problem != "" {
		return validationResult{operation, "FAIL", problem}
	}
	return validationResult{Operation: operation, Result: "PASS"}
}
