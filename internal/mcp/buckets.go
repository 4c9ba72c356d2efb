package mcp

import (
	"net/http"
	"net/url"
	"strings"
)

const (
	bucketsRoute = "/_tarn/buckets"
	bucketRoute  = bucketsRoute + "/{bucket}"
)

func bucketTools() []tool {
	const buckets, objects = "list_buckets", "list_objects"
	const finder = buckets + " or " + objects
	bucket, key := text("bucket", ""), text("key", "The part of s3://BUCKET/KEY after the bucket.")
	entry := []field{text("key", ""), boolean("is_folder", ""), integer("size", ""), integer("modified_ms", "").maybe(), text("etag", "").maybe()}
	return []tool{
		{
			name: buckets, effect: reads, about: "List the S3 buckets. SQL reads an object as s3://BUCKET/KEY.",
			gives: []field{records("buckets", text("name", ""), integer("created_ms", ""))}, run: getPaged(bucketsRoute, "buckets"),
		},
		{
			name: "create_bucket", effect: ensures, finder: buckets, about: "Make an S3 bucket.",
			takes: []field{text("name", "3 to 63 small letters, digits, dots and hyphens.")}, gives: []field{text("name", "")}, run: post(bucketsRoute),
		},
		{
			name: "delete_bucket", effect: destroys, finder: buckets, about: "Delete an S3 bucket.",
			takes: []field{bucket, boolean("force", "Also delete its objects, the files of external tables included.").or(false)}, run: remove(bucketRoute),
		},
		{
			name: objects, effect: reads, finder: buckets, about: "List the objects and folders of a bucket, in the order of their keys.",
			takes: []field{bucket, text("prefix", "End it with a slash to list a folder.").or(""), boolean("recursive", "Give every key, and group none into folders.").or(false)},
			gives: []field{records("objects", entry...)}, run: getPaged(bucketRoute+"/objects", "objects"),
		},
		{
			name: "put_object", effect: destroys, finder: finder, about: "Write text to an object of a bucket.",
			takes: []field{bucket, key, text("content", ""), boolean("overwrite", "").or(true)}, gives: entry, run: putObject,
		},
		{
			name: "get_object", effect: reads, finder: finder, about: "Read an object of a bucket as text.",
			takes: []field{bucket, key}, gives: contentFields(), run: getObject,
		},
		{
			name: "delete_object", effect: destroys, finder: finder, about: "Delete an object of a bucket, or a folder of them.",
			takes: []field{bucket, key, boolean("recursive", "Needed for a folder.").or(false)},
			gives: []field{integer("deleted", "How many objects.")}, run: remove(bucketRoute + "/object"),
		},
	}
}

func putObject(c *call) (object, error) {
	if strings.Trim(c.text("bucket"), ".") == "" {
		return nil, advise("The argument bucket names nothing.", "Call list_buckets for the names.")
	}
	query := url.Values{"key": {c.text("key")}, "overwrite": {c.text("overwrite")}}
	target := bucketsRoute + "/" + url.PathEscape(c.text("bucket")) + "/content?" + query.Encode()
	return c.exchange(http.MethodPut, target, "application/octet-stream", strings.NewReader(c.text("content")))
}

func getObject(c *call) (object, error) {
	reply, err := c.get(bucketRoute+"/object", object{"bucket": c.args["bucket"], "key": c.args["key"], "offset": c.offset, "length": pageBytes})
	if err != nil {
		return nil, err
	}
	path := "s3://" + c.text("bucket") + "/" + c.text("key")
	if reply["is_folder"] == true {
		return nil, advise(path+" is a folder.", "Call list_objects with it as the prefix.")
	}
	return c.pageOfData(path, reply)
}
