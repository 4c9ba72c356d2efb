package stage

import (
	"context"
	"errors"
	"os"
	"runtime"
	"sync"
	"testing"

	"tarn/internal/lake"
)

func TestPublishOutlastsTheRemovalOfItsEmptyFolder(t *testing.T) {
	disk, err := lake.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = disk.Close() }()
	for range 10 {
		draft, err := Folder{disk: disk, root: "stage"}.NewDraft()
		if err != nil {
			t.Fatal(err)
		}
		ctx, published := context.WithCancel(t.Context())
		var pruning sync.WaitGroup
		pruning.Go(func() {
			for ctx.Err() == nil && os.Remove(disk.OSPath("stage/out")) != nil {
				runtime.Gosched()
			}
		})
		err = draft.Publish("out/a", false)
		published()
		pruning.Wait()
		if err := errors.Join(err, disk.Remove("stage/out/a")); err != nil {
			t.Fatal(err)
		}
	}
}
