package s3

import (
	"encoding/xml"
	"errors"
	"fmt"
	"mime"
	"net/http"

	"github.com/gin-gonic/gin"

	"tarn/internal/fault"
	"tarn/internal/objects"
	"tarn/internal/rpc"
)

// Error is a refusal in S3's terms.
type Error struct {
	Status int
	// Code is S3's, such as NoSuchKey.
	Code    string
	Message string
}

// Errorf makes an Error with a formatted message.
func Errorf(status int, code, format string, args ...any) *Error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

func badRequest(code, format string, args ...any) error {
	return Errorf(http.StatusBadRequest, code, format, args...)
}

func invalidArgument(format string, args ...any) error {
	return badRequest(objects.InvalidArgument, format, args...)
}

func invalidRequest(format string, args ...any) error {
	return badRequest(objects.InvalidRequest, format, args...)
}

func malformedXML(format string, args ...any) error {
	return badRequest("MalformedXML", format, args...)
}

func accessDenied(format string, args ...any) error {
	return Errorf(http.StatusForbidden, objects.AccessDenied, format, args...)
}

// statusOfReason has the storage service's reasons whose status is not 400.
var statusOfReason = map[string]int{
	objects.NoSuchBucket:            http.StatusNotFound,
	objects.NoSuchKey:               http.StatusNotFound,
	objects.NoSuchUpload:            http.StatusNotFound,
	objects.BucketAlreadyOwnedByYou: http.StatusConflict,
	objects.BucketNotEmpty:          http.StatusConflict,
	objects.AccessDenied:            http.StatusForbidden,
	objects.PreconditionFailed:      http.StatusPreconditionFailed,
	objects.InvalidRange:            http.StatusRequestedRangeNotSatisfiable,
	objects.InvalidPartNumber:       http.StatusRequestedRangeNotSatisfiable,
}

// errorOfKind is for the faults that any service may give.
var errorOfKind = map[fault.Kind]Error{
	fault.Invalid:       {Status: http.StatusBadRequest, Code: objects.InvalidArgument},
	fault.Precondition:  {Status: http.StatusBadRequest, Code: objects.InvalidRequest},
	fault.NotFound:      {Status: http.StatusNotFound, Code: objects.NoSuchKey},
	fault.AlreadyExists: {Status: http.StatusConflict, Code: "OperationAborted"},
	fault.Conflict:      {Status: http.StatusConflict, Code: "OperationAborted"},
	fault.Denied:        {Status: http.StatusForbidden, Code: objects.AccessDenied},
	fault.TooLarge:      {Status: http.StatusBadRequest, Code: objects.EntityTooLarge},
	fault.Unimplemented: {Status: http.StatusNotImplemented, Code: "NotImplemented"},
	fault.Canceled:      {Status: http.StatusBadRequest, Code: "RequestTimeout"},
	fault.TimedOut:      {Status: http.StatusServiceUnavailable, Code: "ServiceUnavailable"},
	fault.Unavailable:   {Status: http.StatusServiceUnavailable, Code: "ServiceUnavailable"},
}

// errorOf puts any error in S3's terms, and keeps the cause of Tarn's own failure for the log.
func errorOf(err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	failure := fault.From(err)
	if status, ok := statusOfReason[failure.Reason]; ok {
		return &Error{Status: status, Code: failure.Reason, Message: failure.Message}
	}
	general, ok := errorOfKind[failure.Kind]
	if !ok {
		return Errorf(http.StatusInternalServerError, "InternalError", "Tarn failed. The server's log has the details.")
	}
	if isS3Code(failure.Reason) {
		general.Code = failure.Reason
	}
	general.Message = failure.Message
	return &general
}

// isS3Code tells a reason such as BadDigest from one of Databricks', which are in upper case.
func isS3Code(reason string) bool {
	for _, letter := range reason {
		if 'a' <= letter && letter <= 'z' {
			return true
		}
	}
	return false
}

type errorDocument struct {
	XMLName   xml.Name `xml:"Error"`
	Code      string
	Message   string
	Resource  string
	RequestID string `xml:"RequestId"`
}

// WriteError ends a request with S3's error document.
func WriteError(c *gin.Context, err error) {
	_ = c.Error(err)
	c.Abort()
	if c.Writer.Written() {
		return
	}
	refusal := errorOf(err)
	if c.Request.Method == http.MethodHead {
		c.Header("X-Amz-Error-Code", refusal.Code)
		c.Header("X-Amz-Error-Message", mime.QEncoding.Encode("UTF-8", refusal.Message))
	}
	// Strings always marshal.
	text, _ := xml.Marshal(errorDocument{
		Code: refusal.Code, Message: refusal.Message, Resource: c.Request.URL.EscapedPath(), RequestID: rpc.RequestID(c.Request.Context()),
	})
	c.Data(refusal.Status, "application/xml", append([]byte(xml.Header), text...))
}
