package duck

import (
	"math"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
	capi "github.com/duckdb/duckdb-go-bindings"

	"tarn/internal/fault"
)

// absent stands in a selection for a NULL. DuckDB leaves a NULL's memory undefined.
const absent = -1

// selection names the rows of a vector that make up an Arrow array.
type selection struct {
	count int
	// rows is nil for the first count rows, none of them absent.
	rows []int
}

func (s selection) row(i int) int {
	if s.rows == nil {
		return i
	}
	return s.rows[i]
}

// column is the selected part of a flat DuckDB vector.
type column struct {
	selection
	vector capi.Vector
	values unsafe.Pointer
	kind   arrow.DataType
	// validity is nil where nulls is 0.
	validity *memory.Buffer
	nulls    int
}

// readVector copies the selected rows. The vector's type has passed checkType.
func readVector(vector capi.Vector, kind arrow.DataType, rows selection) (*array.Data, error) {
	if kind.ID() == arrow.NULL {
		return array.NewData(kind, rows.count, []*memory.Buffer{nil}, nil, rows.count, 0), nil
	}
	c := column{selection: rows, vector: vector, values: capi.VectorGetData(vector), kind: kind}
	c.findNulls()
	switch kind := kind.(type) {
	case *arrow.BooleanType:
		return c.booleans(), nil
	case *arrow.Decimal128Type:
		return c.decimals(kind.Precision), nil
	case *arrow.StringType, *arrow.BinaryType:
		return c.strings()
	case *arrow.StructType:
		if c.holdsIntervals() {
			return c.zoned(kind), nil
		}
		return c.structs(kind)
	case arrow.ListLikeType:
		return c.lists(kind.Elem())
	}
	return c.numbers(kind.(arrow.FixedWidthDataType).Bytes()), nil
}

// findNulls marks the NULL rows as absent, and builds Arrow's validity bitmap.
func (c *column) findNulls() {
	mask := capi.VectorGetValidity(c.vector)
	if mask == nil && c.rows == nil {
		return
	}
	rows, bitmap := make([]int, c.count), newBitmap(c.count)
	for i := range rows {
		row := c.row(i)
		if row == absent || mask != nil && *at[uint64](mask, row/64)>>(row%64)&1 == 0 {
			rows[i] = absent
			c.nulls++
			continue
		}
		rows[i] = row
		bitutil.SetBit(bitmap, i)
	}
	if c.nulls > 0 {
		c.rows, c.validity = rows, memory.NewBufferBytes(bitmap)
	}
}

func newBitmap(bits int) []byte { return make([]byte, (bits+7)/8) }

// at points to an element of a C array.
func at[T any](base unsafe.Pointer, index int) *T {
	var element T
	return (*T)(unsafe.Add(base, uintptr(index)*unsafe.Sizeof(element)))
}

func (c *column) data(children []arrow.ArrayData, contents ...[]byte) *array.Data {
	buffers := []*memory.Buffer{c.validity}
	for _, content := range contents {
		buffers = append(buffers, memory.NewBufferBytes(content))
	}
	return array.NewData(c.kind, c.count, buffers, children, c.nulls, 0)
}

func (c *column) booleans() *array.Data {
	bitmap := newBitmap(c.count)
	for i := range c.count {
		if row := c.row(i); row != absent && *at[byte](c.values, row) != 0 {
			bitutil.SetBit(bitmap, i)
		}
	}
	return c.data(nil, bitmap)
}

// numbers reads values that have the same bytes in DuckDB and in Arrow.
func (c *column) numbers(width int) *array.Data {
	switch width {
	case 1:
		return c.data(nil, gather[int8](c))
	case 2:
		return c.data(nil, gather[int16](c))
	case 4:
		return c.data(nil, gather[int32](c))
	}
	return c.data(nil, gather[int64](c))
}

func gather[T int8 | int16 | int32 | int64 | decimal128.Num](c *column) []byte {
	out := make([]T, c.count)
	if c.rows == nil {
		copy(out, unsafe.Slice((*T)(c.values), c.count))
	}
	for i, row := range c.rows {
		if row != absent {
			out[i] = *at[T](c.values, row)
		}
	}
	return arrow.GetBytes(out)
}

// decimals reads values that DuckDB holds in the narrowest integer that fits the precision.
func (c *column) decimals(precision int32) *array.Data {
	switch {
	case precision <= 4:
		return c.data(nil, widen[int16](c))
	case precision <= 9:
		return c.data(nil, widen[int32](c))
	case precision <= 18:
		return c.data(nil, widen[int64](c))
	}
	return c.data(nil, gather[decimal128.Num](c))
}

func widen[T int16 | int32 | int64](c *column) []byte {
	out := make([]decimal128.Num, c.count)
	for i := range out {
		if row := c.row(i); row != absent {
			out[i] = decimal128.FromI64(int64(*at[T](c.values, row)))
		}
	}
	return arrow.GetBytes(out)
}

// cString is duckdb_string_t: a short string lies in the last twelve bytes, and
// a long one is pointed to by the last eight.
type cString struct {
	length uint32
	inline [inlineBytes]byte
}

const inlineBytes = 12

func (s *cString) bytes() []byte {
	if int(s.length) <= len(s.inline) {
		return s.inline[:s.length]
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&s.inline[4])), s.length)
}

func (c *column) strings() (*array.Data, error) {
	offsets, total, err := c.offsets(func(row int) int { return int(at[cString](c.values, row).length) })
	if err != nil {
		return nil, err
	}
	// A short string is copied with its padding, which needs no call. The next string overwrites that.
	text, end := make([]byte, total+inlineBytes), 0
	for i := range c.count {
		if row := c.row(i); row != absent {
			value := at[cString](c.values, row)
			if value.length <= inlineBytes {
				*(*[inlineBytes]byte)(text[end:]) = value.inline
			} else {
				copy(text[end:], value.bytes())
			}
			end += int(value.length)
		}
	}
	return c.data(nil, offsets, text[:total:total]), nil
}

// offsets builds Arrow's offsets for values of the given lengths.
func (c *column) offsets(length func(row int) int) (buffer []byte, total int, err error) {
	offsets := make([]int32, c.count+1)
	for i := range c.count {
		if row := c.row(i); row != absent {
			total += length(row)
		}
		offsets[i+1] = int32(total)
	}
	if total > math.MaxInt32 {
		return nil, 0, fault.New(fault.TooLarge, "", "%d neighbouring values of one result column take more than 2 GiB.", c.count)
	}
	return arrow.GetBytes(offsets), total, nil
}

// cListEntry is duckdb_list_entry. Lists may share elements, and lie in any order.
type cListEntry struct {
	offset, length int
}

// lists reads lists, and maps, which both sides hold as lists of two-field structs.
func (c *column) lists(element arrow.DataType) (*array.Data, error) {
	offsets, total, err := c.offsets(func(row int) int { return at[cListEntry](c.values, row).length })
	if err != nil {
		return nil, err
	}
	elements := make([]int, 0, total)
	for i := range c.count {
		if row := c.row(i); row != absent {
			entry := at[cListEntry](c.values, row)
			for j := range entry.length {
				elements = append(elements, entry.offset+j)
			}
		}
	}
	child, err := readVector(capi.ListVectorGetChild(c.vector), element, selection{count: total, rows: elements})
	if err != nil {
		return nil, err
	}
	return c.data([]arrow.ArrayData{child}, offsets), nil
}

func (c *column) structs(kind *arrow.StructType) (*array.Data, error) {
	children := make([]arrow.ArrayData, kind.NumFields())
	for i := range children {
		child, err := readVector(capi.StructVectorGetChild(c.vector, capi.IdxT(i)), kind.Field(i).Type, c.selection)
		if err != nil {
			return nil, err
		}
		children[i] = child
	}
	return c.data(children), nil
}
