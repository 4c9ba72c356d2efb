package s3

import "fmt"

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
