"""Listings, compared with what S3's rules give for the same keys."""

import pytest
from s3_tools import new_bucket, refused
from samples import KEYS

# A walk of folders in order would give a/b before a-b and a.b.
TREE = ["a-b", "a.b", "a/b", "a/c/d", "a/c/e", "a0", "b/a-1/x", "b/a-2", "b/a/y", "b+c/d e", "z"]


@pytest.fixture(scope="module")
def filled(s3):
    bucket = new_bucket(s3)
    for key in TREE + KEYS:
        s3.put_object(Bucket=bucket, Key=key, Body=key.encode())
    return bucket


def expected(prefix, delimiter):
    entries = set()
    for key in TREE + KEYS:
        if key.startswith(prefix):
            end = key.find(delimiter, len(prefix)) if delimiter else -1
            entries.add(key if end < 0 else key[: end + len(delimiter)])
    return sorted(entries, key=str.encode)


def entries(page):
    keys = [entry["Key"] for entry in page.get("Contents", page.get("Versions", []))]
    assert keys == sorted(keys, key=str.encode)
    return sorted(keys + [entry["Prefix"] for entry in page.get("CommonPrefixes", [])], key=str.encode)


@pytest.mark.parametrize("call", ["list_objects", "list_objects_v2"])
@pytest.mark.parametrize(
    ("prefix", "delimiter"), [("", ""), ("", "/"), ("a", "/"), ("a/", "/"), ("b/a", ""), ("b+", "/"), ("absent/", "/")]
)
def test_pages_are_in_key_order(s3, filled, call, prefix, delimiter):
    for size in (3, 1000):
        options = {"Prefix": prefix, "Delimiter": delimiter, "PaginationConfig": {"PageSize": size}}
        pages = [entries(page) for page in s3.get_paginator(call).paginate(Bucket=filled, **options)]
        assert sum(pages, []) == expected(prefix, delimiter)
        assert all(len(page) == size for page in pages[:-1])


def test_any_text_is_a_delimiter(s3, filled):
    assert entries(s3.list_objects_v2(Bucket=filled, Prefix="b/", Delimiter="-")) == ["b/a-", "b/a/y"]


def test_a_listing_starts_after_any_text(s3, filled):
    assert entries(s3.list_objects_v2(Bucket=filled, StartAfter="a/bb", MaxKeys=3)) == ["a/c/d", "a/c/e", "a0"]
    assert entries(s3.list_objects(Bucket=filled, Marker="a/c/d", MaxKeys=2)) == ["a/c/e", "a0"]


def test_a_listing_describes_each_object(s3, filled):
    page, head = s3.list_objects_v2(Bucket=filled, Prefix="a/", Delimiter="/"), s3.head_object(Bucket=filled, Key="a/b")
    assert (page["Name"], page["Prefix"], page["KeyCount"], page["IsTruncated"]) == (filled, "a/", 2, False)
    [listed] = page["Contents"]
    assert (listed["Size"], listed["ETag"], listed["StorageClass"]) == (3, head["ETag"], "STANDARD")
    assert listed["LastModified"].replace(microsecond=0) == head["LastModified"]


def test_each_object_is_its_only_version(s3, filled):
    pages = list(s3.get_paginator("list_object_versions").paginate(Bucket=filled, PaginationConfig={"PageSize": 7}))
    assert sum(map(entries, pages), []) == expected("", "")
    assert {(entry["VersionId"], entry["IsLatest"]) for page in pages for entry in page["Versions"]} == {("null", True)}


def test_bounds(s3, filled):
    assert s3.list_objects_v2(Bucket=filled, MaxKeys=0)["KeyCount"] == 0
    for bad in ({"MaxKeys": -1}, {"ContinuationToken": "not a token"}, {"EncodingType": "rot13"}):
        with refused(400, "InvalidArgument"):
            s3.list_objects_v2(Bucket=filled, **bad)


def test_a_folder_lasts_as_long_as_its_keys_or_its_marker(s3, bucket):
    s3.put_object(Bucket=bucket, Key="marked/")
    s3.put_object(Bucket=bucket, Key="implied/deep/file", Body=b"1")
    assert entries(s3.list_objects_v2(Bucket=bucket)) == ["implied/deep/file", "marked/"]
    s3.delete_object(Bucket=bucket, Key="implied/deep/file")
    assert entries(s3.list_objects_v2(Bucket=bucket, Delimiter="/")) == ["marked/"]
    assert s3.head_object(Bucket=bucket, Key="marked/")["ContentLength"] == 0
    s3.delete_object(Bucket=bucket, Key="marked/")
    assert entries(s3.list_objects_v2(Bucket=bucket, Delimiter="/")) == []
