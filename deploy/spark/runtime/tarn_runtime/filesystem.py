"""`dbutils.fs`: DBFS and volumes through the REST API, and s3: and file: paths on the driver's disk."""

import base64
import os
import posixpath
import shutil
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, NoReturn

from .api import Api, ApiError
from .messages import Unsupported
from .mounts import in_bucket

BLOCK_BYTES = 1 << 20


class FileInfo(NamedTuple):
    """The path and name of a directory end in a slash."""

    path: str
    name: str
    size: int
    modificationTime: int

    def isDir(self) -> bool:
        return self.path.endswith("/")

    def isFile(self) -> bool:
        return not self.isDir()


def file_info(location: str, is_dir: bool, size: int, modified: int) -> FileInfo:
    location, slash = location.rstrip("/"), "/" if is_dir else ""
    return FileInfo(location + slash, posixpath.basename(location) + slash, 0 if is_dir else size, modified)


class RemotePath:
    def __init__(self, api: Api, path: str) -> None:
        self.api, self.path = api, path

    def info(self) -> FileInfo | None:
        try:
            return self.describe(self.api.get("/api/2.0/dbfs/get-status", path=self.path))
        except ApiError as error:
            if error.missing:
                return None
            raise

    def describe(self, status: dict[str, Any]) -> FileInfo:
        size, modified = status.get("file_size", 0), status.get("modification_time", 0)
        return file_info("dbfs:" + status["path"].removeprefix("dbfs:"), status.get("is_dir", False), size, modified)

    def children(self) -> list[FileInfo]:
        return [self.describe(each) for each in self.api.get("/api/2.0/dbfs/list", path=self.path).get("files", [])]

    def read(self) -> Iterator[bytes]:
        offset, info = 0, self.info()
        while info and offset < info.size:
            reply = self.api.get("/api/2.0/dbfs/read", path=self.path, offset=offset, length=BLOCK_BYTES)
            yield base64.b64decode(reply.get("data", ""))
            offset += BLOCK_BYTES

    def write(self, blocks: Iterable[bytes]) -> None:
        handle = self.api.post("/api/2.0/dbfs/create", path=self.path, overwrite=True)["handle"]
        for block in blocks:
            self.api.post("/api/2.0/dbfs/add-block", handle=handle, data=base64.b64encode(block).decode())
        self.api.post("/api/2.0/dbfs/close", handle=handle)

    def make_directory(self) -> None:
        self.api.post("/api/2.0/dbfs/mkdirs", path=self.path)

    def delete(self, recurse: bool) -> None:
        self.api.post("/api/2.0/dbfs/delete", path=self.path, recursive=recurse)


class LocalPath:
    def __init__(self, path: str, shown: str) -> None:
        self.path, self.shown = path, shown

    def info(self) -> FileInfo | None:
        if not os.path.exists(self.path):
            return None
        status = os.stat(self.path)
        return file_info(self.shown, os.path.isdir(self.path), status.st_size, int(status.st_mtime * 1000))

    def children(self) -> list[FileInfo]:
        names = sorted(os.listdir(self.path))
        found = (LocalPath(os.path.join(self.path, name), posixpath.join(self.shown, name)).info() for name in names)
        return [info for info in found if info]

    def read(self) -> Iterator[bytes]:
        with open(self.path, "rb") as file:
            while block := file.read(BLOCK_BYTES):
                yield block

    def write(self, blocks: Iterable[bytes]) -> None:
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        with open(self.path, "wb") as file:
            file.writelines(blocks)

    def make_directory(self) -> None:
        os.makedirs(self.path, exist_ok=True)

    def delete(self, recurse: bool) -> None:
        if not os.path.isdir(self.path) or os.path.islink(self.path):
            os.remove(self.path)
        elif recurse:
            shutil.rmtree(self.path)
        else:
            os.rmdir(self.path)


class FileSystem:
    def __init__(self, api: Api, lake: str) -> None:
        self._api, self._lake = api, lake

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise Unsupported(f"dbutils.fs.{name}")

    def ls(self, dir: str) -> list[FileInfo]:
        info = self._existing(dir)
        return self._at(dir).children() if info.isDir() else [info]

    def head(self, file: str, max_bytes: int = 65536) -> str:
        if self._existing(file).isDir():
            raise IsADirectoryError(f"Cannot head a directory: {file}")
        content = b""
        for block in self._at(file).read():
            content += block
            if len(content) >= max_bytes:
                break
        return content[:max_bytes].decode(errors="replace")

    def put(self, file: str, contents: str, overwrite: bool = False) -> bool:
        if not overwrite and self._at(file).info():
            raise FileExistsError(f"org.apache.hadoop.fs.FileAlreadyExistsException: {file} already exists")
        data = contents.encode()
        self._at(file).write(data[start : start + BLOCK_BYTES] for start in range(0, len(data), BLOCK_BYTES))
        return True

    def mkdirs(self, dir: str) -> bool:
        self._at(dir).make_directory()
        return True

    def rm(self, dir: str, recurse: bool = False) -> bool:
        if not self._at(dir).info():
            return False
        self._at(dir).delete(recurse)
        return True

    def cp(self, source: str, dest: str, recurse: bool = False) -> bool:
        info, target = self._existing(source), self._at(dest).info()
        if info.isDir() and not recurse:
            raise IsADirectoryError(f"Cannot copy the directory {source} unless recurse is set to true")
        if info.isFile() and target and target.isDir():
            dest = posixpath.join(dest, info.name)
        if (self._identity(dest) + "/").startswith(self._identity(source) + "/"):
            raise ValueError(f"Cannot copy {source} onto or into itself")
        if info.isFile():
            self._at(dest).write(self._at(source).read())
            return True
        self.mkdirs(dest)
        for child in self.ls(source):
            self.cp(child.path, posixpath.join(dest, child.name), recurse)
        return True

    def mv(self, source: str, dest: str, recurse: bool = False) -> bool:
        return self.cp(source, dest, recurse) and self.rm(source, recurse)

    def _at(self, location: str) -> RemotePath | LocalPath:
        scheme, colon, rest = location.partition(":")
        if not colon or "/" in scheme:
            scheme, rest = "dbfs", location
        path = posixpath.normpath("/" + rest.lstrip("/"))
        if scheme == "dbfs":
            return RemotePath(self._api, path)
        if scheme == "file":
            return LocalPath(path, "file:" + path)
        if scheme in ("s3", "s3a", "s3n"):
            return LocalPath(in_bucket(self._lake, path), f"{scheme}:/{path}")
        raise Unsupported(f"the scheme {scheme!r} in dbutils.fs")

    def _identity(self, location: str) -> str:
        """The same text for dbfs:/a and file:/dbfs/a."""
        place = self._at(location)
        in_dbfs = isinstance(place, RemotePath) and not place.path.startswith("/Volumes/")
        return (("/dbfs" if in_dbfs else "") + place.path).rstrip("/")

    def _existing(self, location: str) -> FileInfo:
        if info := self._at(location).info():
            return info
        # Notebooks look for the name of Java's exception in the message.
        raise FileNotFoundError(f"java.io.FileNotFoundException: No such file or directory {location}")
