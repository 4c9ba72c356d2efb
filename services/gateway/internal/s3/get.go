package s3

import (
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"tarn/internal/objects"
	storagev1 "tarn/proto/tarn/storage/v1"
	"tarn/services/gateway/internal/attachment"
)

// overrides maps the parameters of a read to the headers that they set in its reply.
var overrides = map[string]string{
	"response-cache-control":       "Cache-Control",
	"response-content-disposition": "Content-Disposition",
	"response-content-encoding":    "Content-Encoding",
	"response-content-language":    "Content-Language",
	"response-content-type":        "Content-Type",
	"response-expires":             "Expires",
}

func (s *server) headObject(r *request) error {
	selection, err := r.selection()
	if err != nil {
		return err
	}
	selected, err := s.objects.Stat(r.ctx(), selection)
	if err != nil {
		return err
	}
	return r.done(r.describe(selection, selected))
}

func (s *server) getObject(r *request) error {
	selection, err := r.selection()
	if err != nil {
		return err
	}
	download, err := s.openResumed(r, selection)
	if err != nil {
		return err
	}
	defer func() { _ = download.Close() }()
	r.Status(r.describe(selection, download.Selected))
	r.Writer.WriteHeaderNow()
	_, err = download.WriteTo(unwrapped(r.Writer))
	return err
}

// openResumed drops the selection's range if If-Range names another version, which may have been longer than this one.
func (s *server) openResumed(r *request, selection *storagev1.Selection) (*objects.Download, error) {
	ifRange := r.header.Get("If-Range")
	download, err := s.objects.Open(r.ctx(), selection)
	switch {
	case ifRange == "" || selection.GetRange() == nil:
		return download, err
	case err == nil && !stale(ifRange, download.GetInfo()):
		return download, nil
	case err == nil:
		_ = download.Close()
	default:
		whole, statErr := s.objects.Stat(r.ctx(), &storagev1.Selection{Name: selection.GetName()})
		if statErr != nil || !stale(ifRange, whole.GetInfo()) {
			return nil, err
		}
	}
	selection.Range = nil
	return s.objects.Open(r.ctx(), selection)
}

// unwrapped gives net/http's own writer, which sends a file without copying it.
func unwrapped(w http.ResponseWriter) io.Writer {
	if wrapper, ok := w.(interface{ Unwrap() http.ResponseWriter }); ok {
		return wrapper.Unwrap()
	}
	return w
}

// stale reports whether a download that is being resumed began with another version of the object.
func stale(ifRange string, info *storagev1.ObjectInfo) bool {
	return ifRange != quoted(info.GetEtag()) && ifRange != lastModified(info)
}

func lastModified(info *storagev1.ObjectInfo) string {
	return time.UnixMilli(info.GetModifiedMs()).UTC().Format(http.TimeFormat)
}

func (r *request) selection() (*storagev1.Selection, error) {
	selection := &storagev1.Selection{Name: r.name(), Conditions: conditionsIn(r.header, ""), Range: parseRange(r.header.Get("Range"))}
	if !r.query.Has("partNumber") {
		return selection, nil
	}
	if selection.GetRange() != nil {
		return nil, invalidRequest("Cannot specify both Range header and partNumber query parameter.")
	}
	var err error
	selection.PartNumber, err = r.partNumber()
	return selection, err
}

// describe sets the headers of a read, and gives its status.
func (r *request) describe(selection *storagev1.Selection, selected *storagev1.Selected) int {
	info, header := selected.GetInfo(), r.Writer.Header()
	r.setETag(info.GetEtag())
	header.Set("Last-Modified", lastModified(info))
	header.Set("Accept-Ranges", "bytes")
	writeAttributes(header, info.GetAttributes())
	for param, name := range overrides {
		if value := r.query.Get(param); value != "" {
			header.Set(name, value)
		}
	}
	r.keepFromRendering()
	if selected.GetNotModified() {
		return http.StatusNotModified
	}
	header.Set("Content-Length", strconv.FormatInt(selected.GetLength(), 10))
	if selection.GetPartNumber() > 0 && len(info.GetParts()) > 0 {
		header.Set("X-Amz-Mp-Parts-Count", strconv.Itoa(len(info.GetParts())))
	}
	if strings.EqualFold(r.header.Get("X-Amz-Checksum-Mode"), "ENABLED") {
		r.setChecksum(checksumOf(selection, selected))
	}
	if (selection.GetRange() == nil && selection.GetPartNumber() == 0) || selected.GetLength() == 0 {
		return http.StatusOK
	}
	header.Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", selected.GetOffset(), selected.GetOffset()+selected.GetLength()-1, info.GetSize()))
	return http.StatusPartialContent
}

// checksumOf gives the checksum of the bytes that are sent, which for most ranges is not known.
func checksumOf(selection *storagev1.Selection, selected *storagev1.Selected) *storagev1.Checksum {
	info := selected.GetInfo()
	if number := int(selection.GetPartNumber()); number > 0 && number <= len(info.GetParts()) {
		return info.GetParts()[number-1].GetChecksum()
	}
	if selected.GetLength() == info.GetSize() {
		return info.GetChecksum()
	}
	return nil
}

// keepFromRendering makes a browser save the object. Other clients get Content-Disposition as it was stored.
func (r *request) keepFromRendering() {
	if isBrowsing(r.Request) || r.header.Get("Sec-Fetch-Dest") != "" {
		attachment.Mark(r.Writer.Header(), path.Base(r.key))
	} else {
		attachment.Confine(r.Writer.Header())
	}
}

// setETag spells the header as S3 does, since some clients look for no other spelling.
func (r *request) setETag(etag string) {
	r.Writer.Header()["ETag"] = []string{quoted(etag)}
}
