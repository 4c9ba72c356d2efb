package stagefiles

import (
	"regexp"
	"slices"
	"strings"

	"tarn/internal/sql/sqlerr"
	"tarn/internal/stage"
	"tarn/services/warehouse/internal/snowflake/fileformat"
)

// Location is a path in a stage that has been found.
type Location struct {
	Folder stage.Folder
	// Label comes before the names of a named stage's files, and ends in a slash.
	Label string
	// Path is the start of the names of the files that are meant.
	Path string
	// Written is the location as the statement has it.
	Written string
	// Hidden, if it is not nil, says which names the statement may not see.
	Hidden func(name string) bool
}

var invalidPattern = sqlerr.Snowflake("100048", "2201B")

// List gives the files at the location that the option PATTERN, if there is one, matches as a whole.
func (l Location) List(options fileformat.Settings) ([]*File, error) {
	pattern := ".*"
	if options.Has("PATTERN") {
		pattern = options.Text("PATTERN")
	}
	_, err := regexp.Compile(pattern)
	if err != nil {
		return nil, sqlerr.New(invalidPattern, "Invalid regular expression: '%s', %v", pattern, err)
	}
	whole, err := regexp.Compile("(?s)^(?:" + pattern + ")$")
	if err != nil {
		return nil, sqlerr.New(invalidPattern, "Invalid regular expression: '%s'", pattern)
	}
	listed, err := l.visible(l.Path)
	var files []*File
	for _, file := range listed {
		if whole.MatchString(file.Name) || whole.MatchString(l.Label+file.Name) || whole.MatchString("/"+file.Name) {
			files = append(files, &File{File: file, Folder: l.Folder, Shown: l.Label + file.Name})
		}
	}
	return files, err
}

func (l Location) visible(prefix string) ([]stage.File, error) {
	listed, err := l.Folder.List(prefix)
	if l.Hidden != nil {
		listed = slices.DeleteFunc(listed, func(file stage.File) bool { return l.Hidden(file.Name) })
	}
	return listed, err
}

// Select is List that honours the option FILES too. It also gives the names of those that the stage lacks.
func (l Location) Select(options fileformat.Settings) (files []*File, missing []string, err error) {
	if !options.Has("FILES") {
		files, err = l.List(options)
		return files, nil, err
	}
	for _, name := range options.List("FILES") {
		file, err := l.find(strings.TrimPrefix(name, "/"))
		switch {
		case err != nil:
			return nil, nil, err
		case file == nil:
			missing = append(missing, l.Directory()+name)
		case !slices.ContainsFunc(files, func(other *File) bool { return other.Name == file.Name }):
			files = append(files, file)
		}
	}
	return files, missing, nil
}

func (l Location) find(name string) (*File, error) {
	for _, whole := range []string{l.Directory() + name, l.Path + name} {
		listed, err := l.visible(whole)
		if err != nil {
			return nil, err
		}
		if len(listed) > 0 && listed[0].Name == whole {
			return &File{File: listed[0], Folder: l.Folder, Shown: l.Label + whole}, nil
		}
	}
	return nil, nil
}

// Directory is the path taken as a folder: it is empty, or ends in a slash.
func (l Location) Directory() string {
	if l.Path == "" {
		return ""
	}
	return strings.TrimSuffix(l.Path, "/") + "/"
}
