"""Gives Python's file functions the folders that a Databricks cluster mounts: /Volumes, /Workspace and /dbfs."""

import builtins
import functools
import io
import os
import sys
import urllib.parse
from collections.abc import Callable
from typing import Any

from .api import Api, ApiError
from .messages import Unsupported

ONE_PATH = "access chdir chmod listdir lstat mkdir open remove rmdir scandir stat truncate unlink utime"
TWO_PATHS = "link rename replace"
PATH_KEYWORDS = ("file", "path", "src", "dst")


def in_bucket(lake: str, path: str) -> str:
    """Returns the place on disk of /BUCKET/KEY. The cache of a mapped bucket must not be used unchecked."""
    path = os.path.normpath(path)
    bucket = path.split("/")[1]
    if not bucket or bucket.startswith("."):
        raise ValueError(f"The location s3:/{path} names no bucket.")
    if os.path.isdir(os.path.join(lake, ".tarn", "mapped", bucket)):
        raise Unsupported(f"the mapped bucket {bucket} in Spark")
    return lake + path


class Mounts:
    def __init__(self, api: Api, lake: str) -> None:
        self.api = api
        self.lake = lake
        self.volumes: dict[str, str] = {}
        # macOS mounts its disks under /Volumes.
        self.disks = os.listdir("/Volumes") if os.path.isdir("/Volumes") else []

    def locate(self, location: str) -> str:
        """Returns the place on disk of a file that a job's settings name."""
        scheme, colon, rest = location.partition(":")
        if not colon or "/" in scheme:
            mounted = location.startswith(("/Volumes/", "/Workspace/", "/dbfs/"))
            return self.translate(location if mounted else "/Workspace/" + location.lstrip("/"))
        path = "/" + rest.lstrip("/")
        if scheme == "dbfs":
            return self.translate(path if path.startswith("/Volumes/") else "/dbfs" + path)
        if scheme in ("s3", "s3a", "s3n"):
            return in_bucket(self.lake, path)
        if scheme == "file":
            return self.translate(path)
        raise Unsupported(f"locations with the scheme {scheme!r}")

    def translate(self, path: str) -> str:
        """Returns the place in the lake of a mounted path, and any other path as it is."""
        if not path.startswith(("/Volumes/", "/Workspace", "/dbfs")):
            return path
        match os.path.normpath(path).split("/")[1:]:
            case ["Workspace", *rest]:
                return os.path.join(self.lake, "tarn-system", "workspace", *rest)
            case ["dbfs", *rest]:
                return os.path.join(self.lake, "tarn-system", "dbfs", *rest)
            case ["Volumes", catalog, schema, name, *rest] if catalog not in self.disks:
                return os.path.join(self.volume(catalog, schema, name), *rest)
        return path

    def volume(self, catalog: str, schema: str, name: str) -> str:
        full_name = f"{catalog}.{schema}.{name}"
        if full_name not in self.volumes:
            try:
                location = self.api.get(f"/api/2.1/unity-catalog/volumes/{full_name}")["storage_location"]
            except ApiError as error:
                raise FileNotFoundError(2, str(error), f"/Volumes/{catalog}/{schema}/{name}") from None
            if location.startswith("file:"):
                folder = urllib.parse.unquote(urllib.parse.urlsplit(location).path)
            else:
                folder = self.locate(location)
            os.makedirs(folder, exist_ok=True)
            self.volumes[full_name] = folder
        return self.volumes[full_name]

    def install(self) -> None:
        """Wraps `open`, the functions of `os` and the import system."""
        for name in ONE_PATH.split():
            setattr(os, name, self.wrap(getattr(os, name), 1))
        for name in TWO_PATHS.split():
            setattr(os, name, self.wrap(getattr(os, name), 2))
        builtins.open = io.open = self.wrap(io.open, 1)
        sys.path_hooks.insert(0, self.find_importer)

    def wrap(self, function: Callable[..., Any], paths: int) -> Any:
        return Translating(function, paths, self)

    def argument(self, value: Any) -> Any:
        path = os.fspath(value) if isinstance(value, os.PathLike) else value
        if isinstance(path, str) and (translated := self.translate(path)) != path:
            return translated
        return value

    def find_importer(self, entry: str) -> Any:
        try:
            translated = self.translate(entry)
        except FileNotFoundError as error:
            raise ImportError(entry) from error
        if translated == entry:
            raise ImportError(entry)
        # The last hook is the one for ordinary folders.
        return sys.path_hooks[-1](translated)


class Translating:
    """A file function whose first arguments may be mounted paths. Like a built-in, it never becomes a method."""

    def __init__(self, function: Callable[..., Any], paths: int, mounts: Mounts) -> None:
        functools.update_wrapper(self, function)
        self.function, self.paths, self.mounts = function, paths, mounts

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        paths = [self.mounts.argument(value) for value in args[: self.paths]]
        kwargs.update({name: self.mounts.argument(kwargs[name]) for name in PATH_KEYWORDS if name in kwargs})
        return self.function(*paths, *args[self.paths :], **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        """A UDF that refers to the function gets the executor's own."""
        return getattr, (io if self.function.__module__ in ("io", "_io") else os, self.function.__name__)
