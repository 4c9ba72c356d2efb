package statements

import (
	"bytes"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"tarn/internal/replicas"
	"tarn/internal/sql/sqlerr"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
)

const (
	jsonType = "application/json; charset=utf-8"
	// A reply up to this size is sent at once, with its length.
	heldBytes = 256 << 10
)

type statementReply struct {
	StatementID string    `json:"statement_id"`
	Status      status    `json:"status"`
	Manifest    *manifest `json:"manifest,omitempty"`
}

type status struct {
	State    string        `json:"state"`
	Error    *serviceError `json:"error,omitempty"`
	SQLState string        `json:"sql_state,omitempty"`
}

type serviceError struct {
	Code    string `json:"error_code"`
	Message string `json:"message"`
}

func stateName(statement *warehousev1.Statement) string {
	return strings.TrimPrefix(statement.GetState().String(), "STATE_")
}

func statusOf(statement *warehousev1.Statement) status {
	shown := status{State: stateName(statement)}
	if failure := statement.GetFailure(); failure != nil {
		shown.SQLState = failure.GetSqlState()
		shown.Error = &serviceError{Code: "BAD_REQUEST", Message: failure.Text()}
		if failure.GetCondition() == sqlerr.Internal.Name {
			shown.Error.Code = "INTERNAL_ERROR"
		}
	}
	return shown
}

// sendStatement sends a statement's status and, if it has succeeded, its manifest and first chunk.
func sendStatement(c *gin.Context, replica replicas.Client, statement *warehousev1.Statement) error {
	reply, out := statementReply{StatementID: statement.GetId(), Status: statusOf(statement)}, newResponse(c, jsonType)
	if statement.GetState() != warehousev1.State_STATE_SUCCEEDED {
		if err := writeJSON(out, reply); err != nil {
			return err
		}
		return out.finish()
	}
	found, err := newResult(c.Request, replica, statement)
	if err != nil {
		return err
	}
	if reply.Manifest, err = found.manifest(); err != nil {
		return err
	}
	err = writeJSONWith(out, reply, "result", func() error {
		if len(found.chunks) == 0 {
			return writeJSON(out, struct{}{})
		}
		return found.writeData(out, 0)
	})
	if err != nil {
		return err
	}
	return out.finish()
}

func writeJSON(w io.Writer, value any) error {
	text, err := marshal(value)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

// writeJSONWith writes an object that is not empty with one more member, whose value writeLast streams.
func writeJSONWith(w io.Writer, object any, name string, writeLast func() error) error {
	text, err := marshal(object)
	if err != nil {
		return err
	}
	if _, err := w.Write(append(bytes.TrimSuffix(text, []byte("}")), `,"`+name+`":`...)); err != nil {
		return err
	}
	if err := writeLast(); err != nil {
		return err
	}
	_, err = io.WriteString(w, "}")
	return err
}

// marshal is json.Marshal, but leaves ARRAY<INT> and a link's "&" readable.
func marshal(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// response holds back the start of a body, so that an early failure can still become an error reply.
type response struct {
	client      gin.ResponseWriter
	contentType string
	held        []byte
}

func newResponse(c *gin.Context, contentType string) *response {
	return &response{client: c.Writer, contentType: contentType}
}

func (r *response) Write(data []byte) (int, error) {
	if r.client.Written() {
		return r.client.Write(data)
	}
	if len(r.held)+len(data) <= heldBytes {
		r.held = append(r.held, data...)
		return len(data), nil
	}
	if err := r.release(); err != nil {
		return 0, err
	}
	return r.client.Write(data)
}

func (r *response) finish() error {
	if r.client.Written() {
		return nil
	}
	r.client.Header().Set("Content-Length", strconv.Itoa(len(r.held)))
	return r.release()
}

func (r *response) release() error {
	r.client.Header().Set("Content-Type", r.contentType)
	r.client.Header().Set("X-Content-Type-Options", "nosniff")
	_, err := r.client.Write(r.held)
	return err
}
