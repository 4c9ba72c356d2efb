package iceberg

import (
	"github.com/gin-gonic/gin"

	"tarn/services/gateway/internal/databricks/rest"
)

const (
	region = "us-east-1"
	// anyKey serves as both halves of an S3 key, since any key is accepted while authentication is off.
	// A client that had none would ask the cloud's metadata service for one.
	anyKey = "tarn"
)

// storageSettings point a client's file access at this gateway, under PyIceberg's names and Java's.
// They are defaults, so a client's own settings win.
func storageSettings(c *gin.Context) map[string]string {
	settings := credentials()
	settings["s3.endpoint"] = rest.Origin(c.Request)
	settings["s3.path-style-access"] = "true"
	settings["s3.region"], settings["client.region"] = region, region
	return settings
}

func credentials() map[string]string {
	return map[string]string{"s3.access-key-id": anyKey, "s3.secret-access-key": anyKey}
}

func (a api) loadCredentials(c *gin.Context) (any, error) {
	if _, err := a.tableInPath(c); err != nil {
		return nil, err
	}
	// A table's data and its manifests may lie in different buckets.
	return gin.H{"storage-credentials": []gin.H{{"prefix": "s3://", "config": credentials()}}}, nil
}
