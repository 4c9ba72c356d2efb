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

func TestADriverThatLeavesHalfwayLeavesNothingBehind(t *testing.T) {
	withServer(t, func(t *testing.T, f *fixture) {
		session := f.openSession()
		unread := f.submit(&warehousev1.ExecuteRequest{Text: "large", SessionId: session})
		if _, err := f.SwapBookmark(t.Context(), &warehousev1.SwapBookmarkRequest{Id: unread.GetId(), Bookmark: "halfway"}); err != nil {
			t.Fatal(err)
		}
		f.expect(unread, "SUCCEEDED")
		f.expectFiles(1)
		time.Sleep(max(sessionIdleLimit, resultLifetime) + 2*expiryInterval)
		f.expect(unread, "CLOSED")
		f.expectFiles(0)
		if _, err := f.GetSession(t.Context(), &warehousev1.GetSessionRequest{Id: session}); fault.From(err).Reason != warehousev1.ReasonSessionNotFound {
			t.Errorf("the abandoned session gave %v", err)
		}
	})
}
