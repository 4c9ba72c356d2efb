package iceberg

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"tarn/internal/fault"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	"tarn/services/gateway/internal/databricks/rest"
)

const (
	// levelSeparator parts the levels of a namespace in a URL.
	levelSeparator = "\x1f"
	// commentProperty is the property that stands for a schema's comment.
	commentProperty = "comment"
)

type namespaceBody struct {
	Namespace  []string          `json:"namespace"`
	Properties map[string]string `json:"properties"`
}

// schemaOf gives the schema that a namespace means. One of several levels cannot exist.
func schemaOf(levels []string) (string, error) {
	if len(levels) != 1 {
		return "", fault.New(fault.NotFound, metastorev1.ReasonSchemaDoesNotExist,
			"The namespace %q does not exist: a namespace is a schema, and has one level.", strings.Join(levels, "."))
	}
	return levels[0], nil
}

func (a api) findSchema(c *gin.Context, namespace string) (*metastorev1.Schema, error) {
	name, err := schemaOf(strings.Split(namespace, levelSeparator))
	if err != nil {
		return nil, err
	}
	found, err := a.metastore.GetSchema(c, &metastorev1.GetSchemaRequest{Catalog: c.Param("catalog"), Name: name})
	return found.GetSchema(), err
}

func propertiesOf(schema *metastorev1.Schema) map[string]string {
	properties := map[string]string{}
	maps.Copy(properties, schema.GetProperties())
	if comment := schema.GetComment(); comment != "" {
		properties[commentProperty] = comment
	}
	return properties
}

// splitProperties is the reverse of propertiesOf.
func splitProperties(all map[string]string) (comment string, others map[string]string, err error) {
	if _, placed := all["location"]; placed {
		return "", nil, fault.NotImplemented("the property \"location\" of a namespace")
	}
	others = maps.Clone(all)
	delete(others, commentProperty)
	return all[commentProperty], others, nil
}

func pageOf(c *gin.Context) (*metastorev1.Page, error) {
	size, err := rest.QueryInt(c, "pageSize", math.MaxInt32)
	if err == nil && size < 1 {
		err = fault.Invalidf("pageSize must be at least 1.")
	}
	if size >= math.MaxInt32 {
		size = 0 // The whole list.
	}
	return &metastorev1.Page{Size: int32(size), Token: c.Query("pageToken")}, err
}

// paged is the reply to a listing.
func paged(key string, entries any, nextToken string) gin.H {
	if nextToken == "" {
		return gin.H{key: entries, "next-page-token": nil}
	}
	return gin.H{key: entries, "next-page-token": nextToken}
}

func (a api) listNamespaces(c *gin.Context) (any, error) {
	page, err := pageOf(c)
	if err != nil {
		return nil, err
	}
	namespaces := [][]string{}
	if parent := c.Query("parent"); parent != "" {
		_, err := a.findSchema(c, parent)
		return paged("namespaces", namespaces, ""), err
	}
	listed, err := a.metastore.ListSchemas(c, &metastorev1.ListSchemasRequest{Catalog: c.Param("catalog"), Page: page})
	for _, schema := range listed.GetSchemas() {
		if schema.GetName() != metastorev1.InformationSchema { // It has only views.
			namespaces = append(namespaces, []string{schema.GetName()})
		}
	}
	return paged("namespaces", namespaces, listed.GetNextPageToken()), err
}

func (a api) createNamespace(c *gin.Context) (any, error) {
	var body namespaceBody
	if err := rest.Decode(c, &body); err != nil {
		return nil, err
	}
	if len(body.Namespace) == 0 {
		return nil, fault.Invalidf("The request names no namespace.")
	} else if len(body.Namespace) > 1 {
		return nil, fault.NotImplemented("namespaces of several levels, such as %s", strings.Join(body.Namespace, "."))
	}
	comment, properties, err := splitProperties(body.Properties)
	if err != nil {
		return nil, err
	}
	made, err := a.metastore.CreateSchema(c, &metastorev1.CreateSchemaRequest{
		Schema: &metastorev1.Schema{Catalog: c.Param("catalog"), Name: body.Namespace[0], Comment: comment, Properties: properties},
	})
	return describeSchema(made.GetSchema()), err
}

func describeSchema(schema *metastorev1.Schema) namespaceBody {
	return namespaceBody{Namespace: []string{schema.GetName()}, Properties: propertiesOf(schema)}
}

func (a api) loadNamespace(c *gin.Context) (any, error) {
	schema, err := a.findSchema(c, c.Param("namespace"))
	return describeSchema(schema), err
}

func (a api) namespaceExists(c *gin.Context) (any, error) {
	_, err := a.findSchema(c, c.Param("namespace"))
	return nil, err
}

func (a api) dropNamespace(c *gin.Context) (any, error) {
	schema, err := a.findSchema(c, c.Param("namespace"))
	if err == nil {
		_, err = a.metastore.DeleteSchema(c, &metastorev1.DeleteSchemaRequest{Catalog: schema.GetCatalog(), Name: schema.GetName()})
	}
	return nil, err
}

func (a api) updateProperties(c *gin.Context) (any, error) {
	var body struct {
		Removals []string          `json:"removals"`
		Updates  map[string]string `json:"updates"`
	}
	if err := rest.Decode(c, &body); err != nil {
		return nil, err
	}
	schema, err := a.findSchema(c, c.Param("namespace"))
	if err != nil {
		return nil, err
	}
	all, removed, absent := propertiesOf(schema), []string{}, []string{}
	for _, key := range body.Removals {
		if _, updated := body.Updates[key]; updated {
			return nil, fault.New(fault.Invalid, reasonContradiction, "The property %q is both updated and removed.", key)
		}
		if _, present := all[key]; present {
			removed = append(removed, key)
		} else {
			absent = append(absent, key)
		}
		delete(all, key)
	}
	maps.Copy(all, body.Updates)
	comment, properties, err := splitProperties(all)
	if err != nil {
		return nil, err
	}
	_, err = a.metastore.UpdateSchema(c, &metastorev1.UpdateSchemaRequest{
		Catalog: schema.GetCatalog(), Name: schema.GetName(),
		Changes: &metastorev1.Changes{Comment: &comment, Properties: &metastorev1.Properties{Values: properties}},
	})
	updated := append([]string{}, slices.Sorted(maps.Keys(body.Updates))...)
	return gin.H{"updated": updated, "removed": removed, "missing": absent}, err
}
