package dbt

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// mostArtifactBytes bounds the archive, which is kept with the run.
const mostArtifactBytes = 32 << 20

// artifactFolders are where dbt writes, unless the project says otherwise.
var artifactFolders = []string{"logs", "target"}

// pack gives what dbt has written as a tar.gz, without secrets.
func (a *attempt) pack() ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	project := os.DirFS(a.project)
	add := func(name string, entry fs.DirEntry, err error) error {
		// dbt's cache of the parsed project is binary, so a secret in it could not be masked.
		if err != nil || !entry.Type().IsRegular() || entry.Name() == "partial_parse.msgpack" {
			return err
		}
		if err := a.addFile(archive, project, name); err != nil {
			return err
		}
		if packed.Len() > mostArtifactBytes {
			return fmt.Errorf("they are larger than %d MiB", mostArtifactBytes>>20)
		}
		return nil
	}
	for _, folder := range artifactFolders {
		if err := fs.WalkDir(project, folder, add); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if err := errors.Join(archive.Close(), compressor.Close()); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}

func (a *attempt) addFile(archive *tar.Writer, project fs.FS, name string) error {
	content, err := fs.ReadFile(project, name)
	if err != nil {
		return err
	}
	content = []byte(a.secrets.Text(string(content)))
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content)), ModTime: time.Now()}); err != nil {
		return err
	}
	_, err = archive.Write(content)
	return err
}
