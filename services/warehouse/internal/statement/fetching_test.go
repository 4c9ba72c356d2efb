package statement

import (
	"testing"
	"time"

	"tarn/internal/fault"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
)

func TestOfTwoFetchesFromOnePlaceOnlyOneMovesTheBookmark(t *testing.T) {
	withServer(t, func(t *testing.T, f *fixture) {
		id := f.execute("small", time.Second).GetId()
		_, first := f.SwapBookmark(t.Context(), &warehousev1.SwapBookmarkRequest{Id: id, Bookmark: "first"})
		_, second := f.SwapBookmark(t.Context(), &warehousev1.SwapBookmarkRequest{Id: id, Bookmark: "second"})
		reply, _ := f.GetStatement(t.Context(), &warehousev1.GetStatementRequest{Id: id})
		if kept := reply.GetStatement().GetBookmark(); first != nil || !fault.Is(second, fault.Conflict) || kept != "first" {
			t.Errorf("got %v, then %v, and the bookmark %q", first, second, kept)
		}
	})
}
