package lake

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"tarn/internal/fault"
)

// VolumeFinder gives the folder of the volume catalog.schema.name.
type VolumeFinder func(ctx context.Context, catalog, schema, name string) (Path, error)

// Resolve turns a location as a client writes it into a Path. It knows
// s3://BUCKET/KEY (also s3a and s3n), /Volumes/CATALOG/SCHEMA/VOLUME/...,
// /Workspace/..., dbfs:/..., file: URLs, and absolute paths. An absolute path
// inside the lake means that file; any other is a DBFS path, as on Databricks.
// What lies in a mapped bucket is fetched.
func (d *Disk) Resolve(ctx context.Context, location string, volumes VolumeFinder) (Path, error) {
	p, err := d.Locate(ctx, location, volumes)
	if err != nil {
		return "", err
	}
	return p, Fetch(ctx, d, p)
}

// Locate is Resolve for a caller that reads no files there.
func (d *Disk) Locate(ctx context.Context, location string, volumes VolumeFinder) (Path, error) {
	scheme, rest, found := strings.Cut(location, ":")
	if !found || strings.Contains(scheme, "/") {
		if relative, ok := d.relative(location); ok {
			return public(relative)
		}
		if inside, ok := cutFolder(location, "/Workspace"); ok {
			return Workspace.Below(inside)
		}
		scheme, rest = "dbfs", location
	}
	switch strings.ToLower(scheme) {
	case "dbfs":
		return ResolveDBFS(ctx, rest, volumes)
	case "s3", "s3a", "s3n":
		return d.InBucket(location)
	case "file":
		return d.resolveFileURL(location, rest)
	}
	return "", fault.NotImplemented("locations with the scheme %q", scheme)
}

// ResolveDBFS resolves an absolute DBFS path, in which /Volumes leads to volumes.
func ResolveDBFS(ctx context.Context, absolute string, volumes VolumeFinder) (Path, error) {
	if !strings.HasPrefix(absolute, "/") {
		return "", fault.Invalidf("Path must be absolute: %s", absolute)
	}
	inside, ok := cutFolder("/"+strings.TrimLeft(absolute, "/"), "/Volumes")
	if !ok {
		return DBFS.Below(absolute)
	}
	names := strings.SplitN(inside+"/", "/", 4)
	if len(names) < 4 || names[0] == "" || names[1] == "" || names[2] == "" {
		return "", fault.Invalidf("The path %s names no volume: it must start with /Volumes/CATALOG/SCHEMA/VOLUME.", absolute)
	}
	folder, err := volumes(ctx, names[0], names[1], names[2])
	if err != nil {
		return "", err
	}
	return folder.Below(strings.TrimSuffix(names[3], "/"))
}

// URL is the file: URL of p in the lake as it is mounted here.
func (d *Disk) URL(p Path) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(d.OSPath(p))}).String()
}

func resolveBucket(location, rest string) (Path, error) {
	key, ok := strings.CutPrefix(rest, "//")
	if bucket, _, _ := strings.Cut(key, "/"); !ok || bucket == "" || bucket == "." {
		return "", fault.Invalidf("The location %s names no bucket.", location)
	}
	return public(key)
}

func (d *Disk) resolveFileURL(location, rest string) (Path, error) {
	if onThisHost, ok := strings.CutPrefix(rest, "//localhost/"); ok {
		rest = onThisHost
	}
	absolute := "/" + strings.TrimLeft(rest, "/")
	if decoded, err := url.PathUnescape(absolute); err == nil {
		absolute = decoded
	}
	if relative, ok := d.relative(absolute); ok {
		return public(relative)
	}
	if inside, ok := cutFolder(absolute, "/Workspace"); ok {
		return Workspace.Below(inside)
	}
	return "", fault.New(fault.Denied, "PERMISSION_DENIED", "The location %s is outside the lake, which is %s.", location, d.given)
}

// relative gives the part of an absolute path that follows the lake's folder.
func (d *Disk) relative(absolute string) (string, bool) {
	if inside, ok := cutFolder(absolute, filepath.ToSlash(d.real)); ok {
		return inside, true
	}
	return cutFolder(absolute, filepath.ToSlash(d.given))
}

func cutFolder(absolute, folder string) (inside string, ok bool) {
	if absolute == folder {
		return "", true
	}
	return strings.CutPrefix(absolute, folder+"/")
}

// public resolves a path from the top of the lake, keeping clients out of Private.
func public(relative string) (Path, error) {
	p, err := Root.Below(relative)
	if err != nil {
		return "", err
	}
	if p == Root || Private.Contains(Path(strings.ToLower(string(p)))) {
		return "", fault.New(fault.Denied, "PERMISSION_DENIED", "The lake's folder %q is reserved.", "/"+relative)
	}
	return p, nil
}
