package manifest

import (
	"math/big"
	"testing"

	"tarn/internal/delta"
	"tarn/services/warehouse/internal/iceberg/schema"
)

func TestBounds(t *testing.T) {
	const none = "none"
	for _, c := range []struct {
		kind         string
		value        delta.Value
		lower, upper string
	}{
		{"int", int64(-2), "\xfe\xff\xff\xff", "\xfe\xff\xff\xff"},
		{"long", int64(1), "\x01\x00\x00\x00\x00\x00\x00\x00", "\x01\x00\x00\x00\x00\x00\x00\x00"},
		{"date", delta.Date(258), "\x02\x01\x00\x00", "\x02\x01\x00\x00"},
		{"boolean", true, "\x01", "\x01"},
		{"double", 1.5, none, none},
		{"decimal(9, 2)", big.NewRat(1275, 1000), "\x7f", "\x00\x80"},
		{"decimal(9, 2)", big.NewRat(-1285, 1000), "\xff\x7f", "\x80"},
		{"decimal(9, 2)", new(big.Rat), "\x00", "\x00"},
		{"string", "ab", "ab", "ac"},
		{"string", "ab\U0010FFFF\xff", none, "ac"},
		{"string", "\xff", none, none},
		{"string", nil, none, none},
	} {
		for upper, want := range map[bool]string{false: c.lower, true: c.upper} {
			got, ok := encodeBound(c.value, schema.Type{Name: c.kind}, upper)
			if ok != (want != none) || ok && string(got) != want {
				t.Errorf("%s %v, upper %t: got %q, %t; want %q", c.kind, c.value, upper, got, ok, want)
			}
		}
	}
}
