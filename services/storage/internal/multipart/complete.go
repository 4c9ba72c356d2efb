package multipart

import (
	"context"
	"errors"
	"io"
	"strings"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/storage/internal/digest"
)

// Complete joins the listed parts under a temporary name, and passes that to
// publish with the object's size, sums and parts. If that succeeds, the upload ends.
func (all *Uploads) Complete(
	ctx context.Context, u *Upload, listed []*storagev1.PartInfo, expected *storagev1.Expected,
	publish func(joined lake.Path, info *storagev1.ObjectInfo) error,
) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.ended {
		return noSuchUpload(u.Info.GetRef())
	}
	parts, err := u.choose(listed)
	if err != nil {
		return err
	}
	info, err := u.describe(parts, expected)
	if err != nil {
		return err
	}
	joined := u.store.TempName()
	defer u.store.Abandon(joined)
	if u.isJoined(parts, info.GetSize()) {
		err = u.linkWhole(joined)
	} else {
		err = u.copyParts(ctx, parts, joined)
	}
	if err != nil {
		return err
	}
	if err := publish(joined, info); err != nil {
		return err
	}
	return all.end(u)
}

func (u *Upload) choose(listed []*storagev1.PartInfo) ([]part, error) {
	if len(listed) == 0 {
		return nil, fault.New(fault.Invalid, objects.InvalidRequest, "You must specify at least one part.")
	}
	for i := 1; i < len(listed); i++ {
		if before, number := listed[i-1].GetNumber(), listed[i].GetNumber(); number <= before {
			return nil, fault.New(fault.Invalid, objects.InvalidPartOrder, "The parts must be listed in rising order, but %d follows %d.", number, before)
		}
	}
	parts := make([]part, len(listed))
	for i, wanted := range listed {
		var err error
		if parts[i], err = u.match(wanted); err != nil {
			return nil, err
		}
	}
	for _, each := range parts[:len(parts)-1] {
		if each.Size < minPart {
			return nil, fault.New(fault.Invalid, objects.EntityTooSmall, "Part %d has %d bytes, and only the last may have fewer than %d.", each.Number, each.Size, minPart)
		}
	}
	return parts, nil
}

func (u *Upload) match(wanted *storagev1.PartInfo) (part, error) {
	found, ok := u.parts[wanted.GetNumber()]
	switch checksum := wanted.GetChecksum().GetValue(); {
	case !ok:
		return found, fault.New(fault.Invalid, objects.InvalidPart, "Part %d has not been uploaded.", wanted.GetNumber())
	case strings.Trim(wanted.GetEtag(), `"`) != found.ETag:
		return found, fault.New(fault.Invalid, objects.InvalidPart, "The ETag of part %d is %s, and not %.80s.", found.Number, found.ETag, wanted.GetEtag())
	case checksum != "" && checksum != found.Checksum:
		return found, fault.New(fault.Invalid, objects.InvalidPart, "Part %d does not have the checksum %.80s.", found.Number, checksum)
	}
	return found, nil
}

func (u *Upload) describe(parts []part, expected *storagev1.Expected) (info *storagev1.ObjectInfo, err error) {
	info = &storagev1.ObjectInfo{Attributes: u.Info.GetAttributes(), UploadId: u.Info.GetRef().GetId()}
	for i, each := range parts {
		info.Size += each.Size
		info.Parts = append(info.Parts, each.info())
		info.Parts[i].Number = int32(i + 1)
	}
	if expected != nil && expected.Size != nil && expected.GetSize() != info.GetSize() {
		return nil, fault.New(fault.Invalid, objects.InvalidRequest, "The parts have %d bytes in all, but %d were announced.", info.GetSize(), expected.GetSize())
	}
	if info.Etag, err = digest.JoinETags(info.GetParts()); err != nil {
		return nil, err
	}
	kind, wanted := u.Info.GetChecksum(), expected.GetChecksum()
	if wanted.GetValue() != "" && wanted.GetAlgorithm() != kind.GetAlgorithm() {
		return nil, fault.New(fault.Invalid, objects.InvalidRequest, "The upload was created with the checksum %s, and not %s.", digest.Name(kind), digest.Name(wanted))
	}
	if kind != nil && wanted.GetType() != 0 && wanted.GetType() != kind.GetType() {
		return nil, fault.New(fault.Invalid, objects.BadDigest, "The upload was created with another type of checksum.")
	}
	if info.Checksum, err = digest.Join(kind, info.GetParts()); err != nil {
		return nil, err
	}
	return info, digest.Compare(info.GetChecksum(), wanted.GetValue())
}

// isJoined reports whether the shared file holds these parts, and nothing else.
func (u *Upload) isJoined(parts []part, size int64) bool {
	var end int64
	for _, each := range parts {
		if each.File != "" || each.offset() != end {
			return false
		}
		end += each.Size
	}
	shared, err := u.store.FS.Stat(u.fileOf(parts[0]))
	return err == nil && shared.Size() == size && u.arriving == 0
}

// linkWhole first makes sure that no part, even after a crash, is written into what may be an object by then.
func (u *Upload) linkWhole(joined lake.Path) error {
	files, whole := u.store.FS, u.folder.Join(wholeFile)
	if !u.sealed {
		if err := files.Rename(u.folder.Join(sharedFile), whole); err != nil {
			return err
		}
		u.sealed = true
	}
	if err := lake.Flush(files, u.folder); err != nil {
		return err
	}
	return files.Link(whole, joined)
}

func (u *Upload) copyParts(ctx context.Context, parts []part, joined lake.Path) error {
	target, err := u.store.FS.Create(joined)
	if err != nil {
		return err
	}
	for _, each := range parts {
		if err = ctx.Err(); err == nil {
			err = u.copyPart(target, each)
		}
		if err != nil {
			break
		}
	}
	return errors.Join(err, target.Close())
}

// copyPart leaves the copying to the kernel, where that can do it.
func (u *Upload) copyPart(target io.Writer, p part) error {
	source, err := u.store.FS.Open(u.fileOf(p))
	if err != nil {
		return err
	}
	if _, err = source.Seek(p.offset(), io.SeekStart); err == nil {
		_, err = io.CopyN(target, source, p.Size)
	}
	return errors.Join(err, source.Close())
}
