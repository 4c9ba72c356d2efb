package minioadmin

import (
	"bytes"
	"testing"
)

// Real clients cover the first suite. Which of the others they send depends on their processor and their build.
func TestEverySuiteOpensOnlyWhole(t *testing.T) {
	plain := bytes.Repeat([]byte("more than one fragment"), 1000)
	for _, suite := range []byte{argonChaCha, pbkdf2AES} {
		sealed, err := encrypt(suite, "secret", plain)
		if err != nil {
			t.Fatal(err)
		}
		if opened, err := decrypt("secret", sealed); err != nil || !bytes.Equal(opened, plain) {
			t.Errorf("suite %d: %v", suite, err)
		}
		if _, err := decrypt("another", sealed); err == nil {
			t.Errorf("suite %d opened under another secret", suite)
		}
		for _, size := range []int{0, headerBytes, headerBytes + 16<<10 + 16} {
			if _, err := decrypt("secret", sealed[:size]); err == nil {
				t.Errorf("suite %d opened when cut to %d bytes", suite, size)
			}
		}
	}
}
