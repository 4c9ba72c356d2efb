package thrift

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"tarn/internal/fault"
	"tarn/internal/sql/kernels"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/gateway/internal/thrift/rowset"
	"tarn/services/gateway/internal/thrift/tcli"
)

// bookmark is where the last page of a result lay. The replica keeps it, as text.
type bookmark struct {
	// First is the page's first row, and Next the row after its last.
	First, Next int64
	// The batch that begins at BatchRow, which is not after Next, lies BatchOffset bytes into its chunk.
	// That saves the next page from reading the chunk from its start.
	BatchRow, BatchOffset int64
	// Earlier is the first row of the page that this one followed, or 0.
	Earlier int64
	// Fetches tells apart two fetches of the same rows, so that one is never taken back for the other.
	Fetches int64
}

// after completes the bookmark of a page that was fetched from last.
func (b bookmark) after(last bookmark) bookmark {
	if b.Fetches = last.Fetches + 1; b.First == last.Next {
		b.Earlier = last.First
	}
	return b
}

func (b bookmark) String() string {
	text, _ := json.Marshal(b) // Numbers cannot fail.
	return string(text)
}

func (o *operation) swapBookmark(ctx context.Context, expected, next string) error {
	_, err := o.replica.SwapBookmark(ctx, &warehousev1.SwapBookmarkRequest{Id: o.statement.GetId(), Expected: expected, Bookmark: next})
	return err
}

func (x *exchange) getResultSetMetadata(ctx context.Context, request *tcli.TGetResultSetMetadataReq) (*tcli.TGetResultSetMetadataResp, error) {
	found, err := x.findOperation(ctx, request.GetOperationHandle(), 0)
	if err != nil {
		return nil, err
	}
	_, described, err := found.describe()
	return described, err
}

// fetchResults moves the bookmark only once it has the rows, and moves it back if they cannot be delivered.
// So a driver that asks again after a timeout gets the same rows. Nothing tells a request for the next rows from
// a repeat whose reply was lost later than that, but every page says at which row it starts.
func (x *exchange) fetchResults(ctx context.Context, request *tcli.TFetchResultsReq) (*tcli.TFetchResultsResp, error) {
	if request.GetFetchType() != 0 {
		return nil, fault.NotImplemented("fetching a statement's log")
	}
	found, err := x.findOperation(ctx, request.GetOperationHandle(), 0)
	if err != nil {
		return nil, err
	}
	var last bookmark
	before := found.statement.GetBookmark()
	if err := json.Unmarshal([]byte(cmp.Or(before, "{}")), &last); err != nil {
		return nil, err
	}
	size := sizeOf(request.GetMaxRows(), request.GetMaxBytes())
	first, err := firstRow(request, last, size)
	if err != nil {
		return nil, err
	}
	response, reached, err := found.page(ctx, x.buffer, last, first, size)
	if err != nil {
		return nil, err
	}
	// Only a swap that is known to have happened may be taken back, so the driver's leaving does not cut it short.
	moved := reached.after(last).String()
	if err := found.swapBookmark(context.WithoutCancel(ctx), before, moved); err != nil {
		return nil, err
	}
	x.undo = func(ctx context.Context) {
		_ = found.swapBookmark(ctx, moved, before) // It fails only if another fetch has come since.
	}
	return response, nil
}

func firstRow(request *tcli.TFetchResultsReq, last bookmark, size pageSize) (int64, error) {
	switch orientation := request.GetOrientation(); {
	case request.GetStartRowOffset() < 0:
		return 0, fault.Invalidf("The startRowOffset must not be negative.")
	case orientation == tcli.TFetchOrientation_FETCH_FIRST:
		return 0, nil
	case orientation == tcli.TFetchOrientation_FETCH_PRIOR:
		// The Go driver steps back for a page that it has missed. It must get that page, even if its bytes cut it short.
		return max(last.First-size.rows, last.Earlier), nil
	case request.IsSetStartRowOffset() && (orientation == tcli.TFetchOrientation_FETCH_NEXT || orientation == tcli.TFetchOrientation_FETCH_ABSOLUTE):
		return request.GetStartRowOffset(), nil
	case orientation == tcli.TFetchOrientation_FETCH_NEXT:
		return last.Next, nil
	case orientation == tcli.TFetchOrientation_FETCH_ABSOLUTE:
		return 0, fault.Invalidf("FETCH_ABSOLUTE needs a startRowOffset.")
	default:
		return 0, fault.NotImplemented("the fetch orientation %s", orientation)
	}
}

// describe gives the layout of the result, and what a driver is told of that.
func (o *operation) describe() (*rowset.Layout, *tcli.TGetResultSetMetadataResp, error) {
	if err := o.needResult(); err != nil {
		return nil, nil, err
	}
	zone, ok := kernels.ParseZone(o.statement.GetResult().GetTimeZone())
	if !ok {
		zone = time.UTC
	}
	layout, err := rowset.NewLayout(o.columns, o.Format, zone)
	if err != nil {
		return nil, nil, err
	}
	described, err := layout.Metadata()
	described.Status, described.IsStagingOperation = succeeded(), new(o.statement.GetResult().GetTransfer())
	if o.sendsLinks(layout) {
		described.ResultFormat = new(tcli.TSparkRowSetType_URL_BASED_SET)
	}
	return layout, described, err
}
