package digest

import "encoding/binary"

// appendCRC gives the CRC of two runs of bytes in a row, from the CRC of each.
// That is the first's, moved past the second's bits, plus the second's.
func (a algorithm) appendCRC(first, second []byte, secondLength int64) []byte {
	moved := number(first)
	// With the bits reversed, the highest stands for 1, and the ninth for x to the 8th: one byte.
	power := a.one() >> 8
	for rest := secondLength; rest > 0; rest >>= 1 {
		if rest&1 == 1 {
			moved = a.multiply(moved, power)
		}
		power = a.multiply(power, power)
	}
	return binary.BigEndian.AppendUint64(nil, moved^number(second))[8-a.size:]
}

func (a algorithm) one() uint64 { return 1 << (8*a.size - 1) }

// multiply gives the product of two polynomials, modulo the CRC's own.
func (a algorithm) multiply(left, right uint64) (product uint64) {
	for bit := a.one(); bit != 0; bit >>= 1 {
		if left&bit != 0 {
			product ^= right
		}
		overflows := right&1 == 1
		right >>= 1
		if overflows {
			right ^= a.polynomial
		}
	}
	return product
}

func number(bigEndian []byte) (value uint64) {
	for _, each := range bigEndian {
		value = value<<8 | uint64(each)
	}
	return value
}
