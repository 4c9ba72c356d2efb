package mcp

import (
	"bytes"
	"encoding/base64"
	"errors"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"
)

const dbfsRoute = "/api/2.0/dbfs"

func dbfsTools() []tool {
	const finder = "dbfs_list"
	where := text("path", "A path of DBFS, or one under /Volumes.")
	return []tool{
		{
			name: "dbfs_put", effect: destroys, finder: finder, about: "Write text to a DBFS file, and make its folders.",
			takes: []field{where, text("content", ""), boolean("overwrite", "").or(true)},
			run:   func(c *call) (object, error) { return object{}, c.writeFile(c.text("path")) },
		},
		{
			name: "dbfs_read", effect: reads, finder: finder, about: "Read a part of a DBFS file as text.",
			takes: []field{where, count("offset", "In bytes.").or(0), count("length", "In bytes.").or(1 << 20)}, gives: contentFields(),
			run: func(c *call) (object, error) {
				return c.readFile(c.text("path"), c.number("offset"), c.number("length"))
			},
		},
		{
			name: finder, effect: reads, finder: finder + " on the folder above", about: "List a DBFS folder.",
			takes: []field{where.or("/")}, gives: []field{records("files", text("path", ""), boolean("is_dir", ""), integer("file_size", ""))},
			run: getPaged(dbfsRoute+"/list", "files"),
		},
		{
			name: "dbfs_delete", effect: destroys, finder: finder, about: "Delete a DBFS file or folder, if there is one.",
			takes: []field{where, boolean("recursive", "Needed for a folder that is not empty.").or(false)}, run: post(dbfsRoute + "/delete"),
		},
		{name: "dbfs_mkdirs", effect: ensures, finder: finder, about: "Make a DBFS folder and those above it.", takes: []field{where}, run: post(dbfsRoute + "/mkdirs")},
	}
}

func contentFields() []field {
	return []field{text("path", ""), text("content", ""), integer("bytes_read", "")}
}

// writeFile sends the call's content as a form, which unlike JSON may hold more than 1 MiB.
func (c *call) writeFile(path string) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	err := errors.Join(form.WriteField("path", path), form.WriteField("overwrite", strconv.FormatBool(c.flag("overwrite"))))
	if _, failed := form.CreateFormFile("contents", "contents"); failed != nil || err != nil {
		return errors.Join(err, failed)
	}
	body.WriteString(c.text("content"))
	if err := form.Close(); err != nil {
		return err
	}
	_, err = c.exchange(http.MethodPost, dbfsRoute+"/put", form.FormDataContentType(), &body)
	return err
}

// readFile gives as much of length bytes from start on as fits a page, and fetches little more than that.
func (c *call) readFile(path string, start, length int) (object, error) {
	reply, err := c.get(dbfsRoute+"/read", object{"path": path, "offset": start + c.offset, "length": min(max(length-c.offset, 0), pageBytes)})
	if err != nil {
		return nil, err
	}
	return c.pageOfData(path, reply)
}

// pageOfData shows the base64 of a reply that was asked for pageBytes, which is more than fits.
func (c *call) pageOfData(path string, reply object) (object, error) {
	content, err := base64.StdEncoding.DecodeString(textOf(reply["data"]))
	if err != nil {
		return nil, err
	}
	shown := fittingText(string(content))
	result := object{"path": path, "content": shown, "bytes_read": len(shown)}
	if len(shown) < len(content) {
		markMore(result, strconv.Itoa(len(shown))+" bytes", c.tool.name, c.args, c.offset+len(shown))
	}
	noteBinary(result)
	return result, nil
}

func noteBinary(result object) {
	if !utf8.ValidString(textOf(result["content"])) {
		result["note"] = strings.TrimSpace(textOf(result["note"]) + " Bytes that are not UTF-8 show as U+FFFD. Read a data file with read_files(...) in run_sql.")
	}
}
