package objects

import (
	"crypto/sha1"
	"crypto/sha256"
	"hash"
	"hash/crc32"
	"hash/crc64"
	"sync"

	storagev1 "tarn/proto/tarn/storage/v1"
)

// NVMEPolynomial is that of CRC64NVME, with its bits reversed.
const NVMEPolynomial = 0x9a6c9329ac4bc9b5

var nvmeTable = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(NVMEPolynomial) })

// Hashes makes the hash of each of S3's checksums.
var Hashes = map[storagev1.ChecksumAlgorithm]func() hash.Hash{
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_CRC32:     func() hash.Hash { return crc32.NewIEEE() },
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_CRC32C:    func() hash.Hash { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) },
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_CRC64NVME: func() hash.Hash { return crc64.New(nvmeTable()) },
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_SHA1:      sha1.New,
	storagev1.ChecksumAlgorithm_CHECKSUM_ALGORITHM_SHA256:    sha256.New,
}
