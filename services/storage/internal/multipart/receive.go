package multipart

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/digest"
)

const (
	maxParts = 10_000
	// minPart is the least size of any part but the last.
	minPart = 5 << 20
	// maxGap bounds the empty slots before a part, which take up room on some file systems.
	maxGap = 64
)

// Put durably stores a part, in place of any of that number.
func (u *Upload) Put(number int32, expected *storagev1.Expected, body objects.Body) (*storagev1.PartInfo, error) {
	if number < 1 || number > maxParts {
		return nil, fault.New(fault.Invalid, objects.InvalidArgument, "A part's number must be from 1 to %d, which %d is not.", maxParts, number)
	}
	expected, err := u.withAlgorithm(expected)
	if err != nil {
		return nil, err
	}
	next, file, err := u.begin(number, expected)
	if err != nil {
		return nil, err
	}
	sums, err := digest.Receive(file, body, expected)
	if err == nil {
		err = file.Sync()
	}
	if err == nil && next.File != "" {
		err = lake.Flush(u.store.FS, u.folder)
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	next.Size, next.ETag, next.ModifiedMs = sums.Size, sums.ETag, time.Now().UnixMilli()
	next.Algorithm, next.Checksum = sums.Checksum.GetAlgorithm(), sums.Checksum.GetValue()
	return next.info(), u.finish(next, err)
}

// withAlgorithm gives every part the kind of checksum that the upload has.
func (u *Upload) withAlgorithm(expected *storagev1.Expected) (*storagev1.Expected, error) {
	own, given := u.Info.GetChecksum(), expected.GetChecksum()
	if own == nil || own.GetAlgorithm() == given.GetAlgorithm() {
		return expected, nil
	}
	if given.GetAlgorithm() != 0 {
		return nil, fault.New(fault.Invalid, objects.InvalidRequest, "The upload's checksums are %s, but this part's is %s.", digest.Name(own), digest.Name(given))
	}
	completed := &storagev1.Expected{Checksum: &storagev1.Checksum{Algorithm: own.GetAlgorithm()}}
	proto.Merge(completed, expected)
	return completed, nil
}

// begin finds a place for a part. Unless it fails, finish must follow.
func (u *Upload) begin(number int32, expected *storagev1.Expected) (next part, file lake.Writer, err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.ended {
		return next, nil, noSuchUpload(u.Info.GetRef())
	}
	next.Number = number
	size := expected.GetSize()
	if u.slotSize == 0 && size >= minPart && size <= digest.MaxBody {
		u.slotSize = size
	}
	patcher, canPatch := u.store.FS.(lake.Patcher)
	isFree := !u.sealed && !u.taken[number] && int(number) <= len(u.taken)+maxGap
	if canPatch && isFree && size > 0 && size <= u.slotSize {
		next.SlotSize = u.slotSize
		file, err = patcher.OpenAt(u.fileOf(next), next.offset())
		u.taken[number] = err == nil
	} else {
		next.File = fmt.Sprintf("%d-%s", number, rand.Text())
		file, err = u.store.FS.Create(u.fileOf(next))
	}
	if err == nil {
		u.arriving++
	}
	return next, file, err
}

// finish records a part whose bytes are durable, or frees the place of one that has failed.
func (u *Upload) finish(next part, failure error) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.arriving--
	u.touched = time.Now()
	switch {
	case u.ended:
		return noSuchUpload(u.Info.GetRef())
	case failure != nil && next.File == "":
		delete(u.taken, next.Number)
		return failure
	case failure != nil:
		u.store.Abandon(u.fileOf(next))
		return failure
	}
	record, err := json.Marshal(next)
	if err == nil {
		err = u.writeFile(fmt.Sprint(next.Number, recordEnd), record)
	}
	if err != nil {
		return err
	}
	if old := u.parts[next.Number]; old.File != "" {
		u.store.Abandon(u.fileOf(old))
	}
	u.parts[next.Number] = next
	return nil
}
