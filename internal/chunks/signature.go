package chunks

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"

	warehousev1 "tarn/proto/tarn/warehouse/v1"
)

// Sign gives the signature by which a link to a statement's result authorizes itself. The text says what the link is for.
func Sign(statement *warehousev1.Statement, text string) string {
	mac := hmac.New(sha256.New, statement.GetSecret())
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}

// IsSigned reports whether a signature is the one that Sign gives.
func IsSigned(statement *warehousev1.Statement, text, signature string) bool {
	return hmac.Equal([]byte(signature), []byte(Sign(statement, text)))
}
