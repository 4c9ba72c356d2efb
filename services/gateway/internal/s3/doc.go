// Package s3 speaks Amazon S3's REST protocol over the storage service's buckets and objects.
//
// A request is served only if all of it is understood: a subresource, parameter or x-amz header that
// asks for something which Tarn lacks is refused by name, before anything is written. A body is stored
// only once it has arrived whole and has matched every digest that came with it.
package s3
