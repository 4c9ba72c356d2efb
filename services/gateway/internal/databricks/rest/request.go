package rest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gin-gonic/gin"

	"tarn/internal/fault"
)

// MaxBody is the longest JSON body. It leaves room for a statement of 16 MiB
// in which every character is escaped.
const MaxBody = 100 << 20

// Decode reads a JSON body into a struct. A field that the struct lacks is
// NOT_IMPLEMENTED, so that no option is dropped in silence. An empty body is "{}".
func Decode(c *gin.Context, into any) error {
	body, err := io.ReadAll(http.MaxBytesReader(c.Writer, c.Request.Body, MaxBody))
	switch {
	case err != nil:
		return explainJSON(c, err)
	case len(body) == 0:
		return nil
	case !utf8.Valid(body): // The decoder would replace the bad bytes in silence.
		return explainJSON(c, errors.New("it is not UTF-8"))
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if err == nil {
		if _, err = decoder.Token(); err == nil {
			err = errors.New("more text follows the JSON value")
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return explainJSON(c, err)
}

func explainJSON(c *gin.Context, err error) error {
	if field, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		return fault.NotImplemented("the field %s of %s %s", field, c.Request.Method, c.Request.URL.Path)
	}
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return fault.New(fault.TooLarge, "", "The request body is longer than %d bytes.", MaxBody)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		where := "the request body"
		if wrong.Field != "" {
			where = "the field " + wrong.Field
		}
		return fault.New(fault.Invalid, "MALFORMED_REQUEST", "Could not parse request object: a JSON %s does not fit %s.", wrong.Value, where)
	}
	return fault.New(fault.Invalid, "MALFORMED_REQUEST", "Invalid JSON given in the body of the request: %v.", err)
}

// AllowQuery refuses, as NOT_IMPLEMENTED, any query parameter but the named ones.
func AllowQuery(c *gin.Context, names ...string) error {
	for name := range c.Request.URL.Query() {
		if !slices.Contains(names, name) {
			return fault.NotImplemented("the parameter %q of %s %s", name, c.Request.Method, c.Request.URL.Path)
		}
	}
	return nil
}

// AllowParameters is AllowQuery for a GET or DELETE that also takes its parameters as
// a JSON body, as Databricks' older APIs do. Call it before reading the query.
func AllowParameters(c *gin.Context, names ...string) error {
	var body map[string]json.RawMessage
	if err := Decode(c, &body); err != nil {
		return err
	}
	if len(body) > 0 {
		c.Request.URL.RawQuery = withFields(c.Request.URL.Query(), body).Encode()
	}
	return AllowQuery(c, names...)
}

func withFields(query url.Values, fields map[string]json.RawMessage) url.Values {
	for name, value := range fields {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		query.Add(name, text)
	}
	return query
}

// QueryBool reads a boolean query parameter, which is false when absent.
func QueryBool(c *gin.Context, name string) (bool, error) {
	return ParseBool("parameter "+name, c.Query(name))
}

// ParseBool reads a boolean, which is false when empty. An error calls it what.
func ParseBool(what, text string) (bool, error) {
	switch strings.ToLower(text) {
	case "", "false":
		return false, nil
	case "true":
		return true, nil
	default:
		return false, fault.Invalidf("The %s must be true or false, not %q.", what, text)
	}
}

// QueryInt reads a whole-number query parameter, which is fallback when absent.
func QueryInt(c *gin.Context, name string, fallback int64) (int64, error) {
	text := c.Query(name)
	if text == "" {
		return fallback, nil
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fault.Invalidf("The parameter %s must be a whole number, not %q.", name, text)
	}
	return number, nil
}

// Scheme gives the scheme by which the client came, perhaps through a proxy.
func Scheme(request *http.Request) string {
	if request.TLS != nil || request.Header.Get("X-Forwarded-Proto") == "https" {
		return "https"
	}
	return "http"
}

// FromPythonConnector reports whether the client is Databricks' SQL connector for Python.
func FromPythonConnector(request *http.Request) bool {
	return strings.HasPrefix(request.UserAgent(), "PyDatabricksSqlConnector/")
}

// Origin gives the scheme and host by which the client came, for the links in a reply.
func Origin(request *http.Request) string { return Scheme(request) + "://" + request.Host }
