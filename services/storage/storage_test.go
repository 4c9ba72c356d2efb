package storage

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"testing"

	"tarn/internal/fault"
	"tarn/internal/lake"
	"tarn/internal/objects"
	"tarn/internal/rpc"
	lifecyclev1 "tarn/proto/tarn/lifecycle/v1"
	storagev1 "tarn/proto/tarn/storage/v1"
)

type clients struct {
	files     storagev1.FileServiceClient
	workspace storagev1.WorkspaceServiceClient
	lifecycle lifecyclev1.LifecycleServiceClient
	objects   *objects.Client
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }

// serve runs the service on a data folder until the test ends.
func serve(t *testing.T, dataDir string, readOnly bool) clients {
	log := slog.New(slog.DiscardHandler)
	disk, err := lake.Open(filepath.Join(dataDir, "lake"))
	must(t, err)
	service, err := New(t.Context(), Config{StateDir: filepath.Join(dataDir, "storage"), Lake: disk, ReadOnly: readOnly, Log: log})
	must(t, err)
	network, server := rpc.InMemory(), rpc.NewServer(log)
	service.Register(server)
	listener, err := network.Listen("storage")
	must(t, err)
	go func() { _ = server.Serve(listener) }()
	connection, err := network.Dial("storage")
	must(t, err)
	t.Cleanup(func() {
		server.GracefulStop()
		must(t, errors.Join(network.Close(), service.Close(context.Background()), disk.Close()))
	})
	return clients{
		storagev1.NewFileServiceClient(connection),
		storagev1.NewWorkspaceServiceClient(connection),
		lifecyclev1.NewLifecycleServiceClient(connection),
		objects.NewClient(connection),
	}
}

func (c clients) quiesced(t *testing.T, work func() error) {
	t.Helper()
	must(t, errorOf(c.lifecycle.Quiesce(t.Context(), &lifecyclev1.QuiesceRequest{})))
	must(t, work())
	must(t, errorOf(c.lifecycle.Resume(t.Context(), &lifecyclev1.ResumeRequest{})))
}

func (c clients) idOf(ctx context.Context, path string) (int64, error) {
	reply, err := c.workspace.GetObject(ctx, &storagev1.GetObjectRequest{Path: path})
	return reply.GetObject().GetId(), err
}

func TestIDsSurviveARestoreAndARestart(t *testing.T) {
	ctx, dataDir := t.Context(), t.TempDir()
	var want int64
	t.Run("first run", func(t *testing.T) {
		c := serve(t, dataDir, false)
		must(t, errorOf(c.workspace.MakeFolder(ctx, &storagev1.MakeFolderRequest{Path: "/Shared/a"})))
		var err error
		want, err = c.idOf(ctx, "/Shared/a")
		must(t, err)
		c.quiesced(t, func() error { return errorOf(c.lifecycle.Snapshot(ctx, &lifecyclev1.SnapshotRequest{Name: "s"})) })
		c.quiesced(t, func() error { return errorOf(c.lifecycle.Reset(ctx, &lifecyclev1.ResetRequest{})) })
		must(t, errorOf(c.idOf(ctx, "/Shared")))
		if _, err := c.idOf(ctx, "/Shared/a"); !fault.Is(err, fault.NotFound) {
			t.Errorf("after a reset: %v", err)
		}
		c.quiesced(t, func() error { return errorOf(c.lifecycle.Restore(ctx, &lifecyclev1.RestoreRequest{Name: "s"})) })
	})
	if got, err := serve(t, dataDir, true).idOf(ctx, "/Shared/a"); err != nil || got != want {
		t.Errorf("the id %d became %d: %v", want, got, err)
	}
}

func TestResetEndsUploads(t *testing.T) {
	ctx, c := t.Context(), serve(t, t.TempDir(), false)
	started, err := c.files.StartUpload(ctx, &storagev1.StartUploadRequest{Target: &storagev1.Target{Path: "/a"}})
	must(t, err)
	c.quiesced(t, func() error { return errorOf(c.lifecycle.Reset(ctx, &lifecyclev1.ResetRequest{})) })
	_, err = c.files.FinishUpload(ctx, &storagev1.FinishUploadRequest{Upload: &storagev1.UploadRef{Id: started.GetId()}})
	if !fault.Is(err, fault.NotFound) {
		t.Errorf("got %v", err)
	}
}

func TestReadOnlyRefusesEveryChange(t *testing.T) {
	ctx, c := t.Context(), serve(t, t.TempDir(), true)
	write, err := c.files.Write(ctx)
	must(t, err)
	imported, err := c.workspace.Import(ctx)
	must(t, err)
	for name, err := range map[string]error{
		"Write":         errorOf(write.CloseAndRecv()),
		"Import":        errorOf(imported.CloseAndRecv()),
		"StartUpload":   errorOf(c.files.StartUpload(ctx, &storagev1.StartUploadRequest{Target: &storagev1.Target{Path: "/a"}})),
		"MakeDirectory": errorOf(c.files.MakeDirectory(ctx, &storagev1.MakeDirectoryRequest{Path: "/a"})),
		"Delete":        errorOf(c.files.Delete(ctx, &storagev1.DeleteRequest{Path: "/a"})),
		"Move":          errorOf(c.files.Move(ctx, &storagev1.MoveRequest{Source: "/a", Destination: "/b"})),
		"MakeFolder":    errorOf(c.workspace.MakeFolder(ctx, &storagev1.MakeFolderRequest{Path: "/a"})),
		"DeleteObject":  errorOf(c.workspace.DeleteObject(ctx, &storagev1.DeleteObjectRequest{Path: "/a"})),
	} {
		if !fault.Is(err, fault.Denied) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
