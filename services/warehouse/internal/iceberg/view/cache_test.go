package view

import (
	"slices"
	"testing"
	"time"

	"tarn/internal/lake"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newCache(t *testing.T) *cache {
	disk, err := lake.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, disk.Close()) })
	return &cache{disk: disk, folder: Folder.Join("table"), used: map[string]bool{}}
}

func (c *cache) mustPut(t *testing.T, name, content string) {
	t.Helper()
	_, err := c.put(name, []byte(content))
	must(t, err)
}

func TestSweepSparesWhatViewsStillName(t *testing.T) {
	c := newCache(t)
	for _, name := range []string{"named", "forgotten"} {
		c.mustPut(t, name, "x")
		must(t, c.disk.SetModTime(c.folder.Join(name), time.Now().Add(-2*keepFor)))
	}
	clear(c.used)
	c.mustPut(t, "named", "x")
	must(t, Sweep(c.disk, time.Now()))
	if names, err := lake.Names(c.disk, c.folder); !slices.Equal(names, []string{"named"}) || !c.isWhole() {
		t.Fatalf("the sweep left %v, %v", names, err)
	}
	must(t, Sweep(c.disk, time.Now().Add(2*keepFor)))
	if _, err := c.disk.Stat(c.folder); !lake.IsMissing(err) || c.isWhole() {
		t.Errorf("the folder of an unused table stays: %v", err)
	}
}

func TestAFileThatWasCutShortIsWrittenAgain(t *testing.T) {
	c := newCache(t)
	c.mustPut(t, "manifest", "")
	c.mustPut(t, "manifest", "whole")
	if content, err := lake.ReadFile(c.disk, c.folder.Join("manifest")); string(content) != "whole" {
		t.Errorf("got %q, %v", content, err)
	}
}
