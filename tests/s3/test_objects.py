"""Buckets and whole objects, through boto3."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from botocore.exceptions import ClientError
from s3_tools import new_bucket, refused
from samples import BODIES, KEYS

DIGITS = b"0123456789"


def read(s3, bucket, key, **options):
    return s3.get_object(Bucket=bucket, Key=key, **options)["Body"].read()


def test_a_buckets_life(s3, bucket):
    assert bucket in [found["Name"] for found in s3.list_buckets()["Buckets"]]
    s3.head_bucket(Bucket=bucket)
    with refused(409, "BucketAlreadyOwnedByYou"):
        s3.create_bucket(Bucket=bucket)
    s3.put_object(Bucket=bucket, Key="a/b/c", Body=b"1")
    with refused(409, "BucketNotEmpty"):
        s3.delete_bucket(Bucket=bucket)
    s3.delete_object(Bucket=bucket, Key="a/b/c")
    s3.delete_bucket(Bucket=bucket)
    with refused(404):
        s3.head_bucket(Bucket=bucket)
    for call in (s3.get_object, s3.put_object, s3.delete_object, s3.create_multipart_upload):
        with refused(404, "NoSuchBucket"):
            call(Bucket=bucket, Key="a")
    for call in (s3.list_objects, s3.list_objects_v2, s3.delete_bucket, s3.get_bucket_location):
        with refused(404, "NoSuchBucket"):
            call(Bucket=bucket)


@pytest.mark.parametrize("name", ["ab", "Upper", "under_score", "192.168.1.1", "x" * 64, "two..dots"])
def test_bad_bucket_names(s3, name):
    with refused(400, "InvalidBucketName"):
        s3.create_bucket(Bucket=name)


def test_a_new_bucket_has_no_features(s3, bucket):
    assert s3.get_bucket_location(Bucket=bucket)["LocationConstraint"] is None
    assert "Status" not in s3.get_bucket_versioning(Bucket=bucket)
    grants = s3.get_bucket_acl(Bucket=bucket)["Grants"]
    assert [(grant["Grantee"]["Type"], grant["Permission"]) for grant in grants] == [("CanonicalUser", "FULL_CONTROL")]
    for call, code in {
        s3.get_bucket_policy: "NoSuchBucketPolicy",
        s3.get_bucket_cors: "NoSuchCORSConfiguration",
        s3.get_bucket_tagging: "NoSuchTagSet",
        s3.get_bucket_lifecycle_configuration: "NoSuchLifecycleConfiguration",
        s3.get_bucket_encryption: "ServerSideEncryptionConfigurationNotFoundError",
        s3.get_object_lock_configuration: "ObjectLockConfigurationNotFoundError",
    }.items():
        with refused(404, code):
            call(Bucket=bucket)


def test_bodies_come_back_as_they_went(s3, bucket):
    for key, body in BODIES.items():
        etag = s3.put_object(Bucket=bucket, Key=key, Body=body)["ETag"]
        got = s3.get_object(Bucket=bucket, Key=key)
        assert (got["Body"].read(), got["ContentLength"], got["ContentType"]) == (
            body,
            len(body),
            "binary/octet-stream",
        )
        assert etag == got["ETag"] == f'"{hashlib.md5(body).hexdigest()}"'


def test_awkward_keys(s3, bucket):
    other = new_bucket(s3)
    for key in KEYS:
        s3.put_object(Bucket=bucket, Key=key, Body=key.encode())
        s3.copy_object(Bucket=other, Key=key, CopySource={"Bucket": bucket, "Key": key})
        assert read(s3, other, key) == key.encode()
    deleted = s3.delete_objects(Bucket=other, Delete={"Objects": [{"Key": key} for key in KEYS]})["Deleted"]
    assert sorted(entry["Key"] for entry in deleted) == sorted(KEYS)
    assert s3.list_objects_v2(Bucket=other)["KeyCount"] == 0


def test_a_missing_key(s3, bucket):
    s3.put_object(Bucket=bucket, Key="folder/file", Body=b"1")
    for key in ("absent", "folder", "folder/", "folder/file/below"):
        with refused(404, "NoSuchKey"):
            s3.get_object(Bucket=bucket, Key=key)
        with refused(404):
            s3.head_object(Bucket=bucket, Key=key)
    for key in ("absent", "folder"):
        s3.delete_object(Bucket=bucket, Key=key)
    assert read(s3, bucket, "folder/file") == b"1"


def test_headers_and_metadata(s3, bucket):
    headers = {
        "CacheControl": "no-cache",
        "ContentDisposition": 'inline; filename="a.csv"',
        "ContentEncoding": "gzip",
        "ContentLanguage": "de",
        "ContentType": "text/csv",
    }
    s3.put_object(Bucket=bucket, Key="a", Body=BODIES["gzip"], Metadata={"Source-System": "a, b", "n": "1"}, **headers)
    for got in (s3.head_object(Bucket=bucket, Key="a"), s3.get_object(Bucket=bucket, Key="a")):
        assert {name: got[name] for name in headers} == headers
        assert got["Metadata"] == {"source-system": "a, b", "n": "1"}
    got = s3.get_object(Bucket=bucket, Key="a", ResponseContentType="a/b", ResponseContentDisposition="attachment")
    assert (got["ContentType"], got["ContentDisposition"], got["Body"].read()) == ("a/b", "attachment", BODIES["gzip"])
    s3.put_object(Bucket=bucket, Key="a", Body=b"")
    assert s3.head_object(Bucket=bucket, Key="a")["Metadata"] == {}
    with refused(400, "MetadataTooLarge"):
        s3.put_object(Bucket=bucket, Key="a", Metadata={"big": "x" * 3000})


def test_tags_leave_the_object_alone(s3, bucket):
    def tags():
        return {tag["Key"]: tag["Value"] for tag in s3.get_object_tagging(Bucket=bucket, Key="a")["TagSet"]}

    s3.put_object(Bucket=bucket, Key="a", Body=DIGITS, Tagging="layer=raw%20data&empty=")
    assert (tags(), s3.get_object(Bucket=bucket, Key="a")["TagCount"]) == ({"layer": "raw data", "empty": ""}, 2)
    s3.put_object_tagging(Bucket=bucket, Key="a", Tagging={"TagSet": [{"Key": "k", "Value": "a+b=c"}]})
    for keys in (["k", "k"], list("abcdefghijk")):
        with refused(400, "InvalidTag", "BadRequest"):
            s3.put_object_tagging(Bucket=bucket, Key="a", Tagging={"TagSet": [{"Key": k, "Value": ""} for k in keys]})
    assert tags() == {"k": "a+b=c"}
    s3.delete_object_tagging(Bucket=bucket, Key="a")
    assert (tags(), read(s3, bucket, "a")) == ({}, DIGITS)


def test_bucket_tags(s3, bucket):
    tags = [{"Key": "team", "Value": "data"}]
    s3.put_bucket_tagging(Bucket=bucket, Tagging={"TagSet": tags})
    assert s3.get_bucket_tagging(Bucket=bucket)["TagSet"] == tags
    s3.delete_bucket_tagging(Bucket=bucket)
    with refused(404, "NoSuchTagSet"):
        s3.get_bucket_tagging(Bucket=bucket)


def test_ranges(s3, bucket):
    s3.put_object(Bucket=bucket, Key="a", Body=DIGITS)
    for asked, first, last in [("2-4", 2, 4), ("7-", 7, 9), ("-3", 7, 9), ("-99", 0, 9), ("8-99", 8, 9), ("0-0", 0, 0)]:
        got = s3.get_object(Bucket=bucket, Key="a", Range=f"bytes={asked}")
        assert (got["ResponseMetadata"]["HTTPStatusCode"], got["ContentRange"]) == (206, f"bytes {first}-{last}/10")
        assert got["Body"].read() == DIGITS[first : last + 1]
    for ignored in ("bytes=a-b", "bytes=0-1,4-5", "rows=0-1"):
        assert read(s3, bucket, "a", Range=ignored) == DIGITS
    assert s3.head_object(Bucket=bucket, Key="a", Range="bytes=2-4")["ContentLength"] == 3
    with refused(416, "InvalidRange"):
        read(s3, bucket, "a", Range="bytes=10-")


def test_conditional_reads(s3, bucket):
    etag = s3.put_object(Bucket=bucket, Key="a", Body=DIGITS)["ETag"]
    modified = s3.head_object(Bucket=bucket, Key="a")["LastModified"]
    earlier = modified - timedelta(minutes=1)
    for holds in (
        {"IfMatch": etag},
        {"IfNoneMatch": '"0"'},
        {"IfModifiedSince": earlier},
        {"IfUnmodifiedSince": modified},
    ):
        assert read(s3, bucket, "a", **holds) == DIGITS
    for status, fails in [
        (412, {"IfMatch": '"0"'}),
        (412, {"IfUnmodifiedSince": earlier}),
        (304, {"IfNoneMatch": etag}),
        (304, {"IfModifiedSince": modified}),
    ]:
        for call in (s3.get_object, s3.head_object):
            with refused(status):
                call(Bucket=bucket, Key="a", **fails)


def test_conditional_puts(s3, bucket):
    etag = s3.put_object(Bucket=bucket, Key="a", Body=b"1", IfNoneMatch="*")["ETag"]
    with refused(412, "PreconditionFailed"):
        s3.put_object(Bucket=bucket, Key="a", Body=b"2", IfNoneMatch="*")
    s3.put_object(Bucket=bucket, Key="a", Body=b"3", IfMatch=etag)
    with refused(412, "PreconditionFailed"):
        s3.put_object(Bucket=bucket, Key="a", Body=b"4", IfMatch=etag)
    assert read(s3, bucket, "a") == b"3"


def test_of_racing_conditional_puts_one_wins(s3, bucket):
    def attempt(body, condition):
        try:
            s3.put_object(Bucket=bucket, Key="lock", Body=body, **condition)
        except ClientError as error:
            assert error.response["Error"]["Code"] == "PreconditionFailed"
            return None
        return body

    condition = {"IfNoneMatch": "*"}
    for turn in range(3):
        bodies = [f"{turn}-{racer}".encode() for racer in range(8)]
        with ThreadPoolExecutor(len(bodies)) as pool:
            winners = [body for body in pool.map(attempt, bodies, [condition] * len(bodies)) if body]
        assert winners == [read(s3, bucket, "lock")]
        condition = {"IfMatch": s3.head_object(Bucket=bucket, Key="lock")["ETag"]}


def test_copy(s3, bucket):
    def copy(key, **options):
        s3.copy_object(Bucket=bucket, Key=key, CopySource=f"{bucket}/a", **options)
        got, tags = s3.get_object(Bucket=bucket, Key=key), s3.get_object_tagging(Bucket=bucket, Key=key)["TagSet"]
        assert (got["Body"].read(), got["ETag"]) == (DIGITS, etag)
        return got["ContentType"], got["Metadata"], [tag["Key"] for tag in tags]

    etag = s3.put_object(Bucket=bucket, Key="a", Body=DIGITS, ContentType="a/a", Metadata={"a": "1"}, Tagging="a=1")[
        "ETag"
    ]
    replacing = {"MetadataDirective": "REPLACE", "ContentType": "b/b", "Metadata": {"b": "2"}}
    assert copy("b", CopySourceIfMatch=etag) == ("a/a", {"a": "1"}, ["a"])
    assert copy("c", TaggingDirective="REPLACE", Tagging="b=2") == ("a/a", {"a": "1"}, ["b"])
    with refused(400, "InvalidRequest"):
        copy("a")
    assert copy("a", **replacing) == ("b/b", {"b": "2"}, ["a"])
    with refused(412, "PreconditionFailed"):
        copy("d", CopySourceIfMatch='"0"')
    with refused(404, "NoSuchKey"):
        s3.copy_object(Bucket=bucket, Key="d", CopySource=f"{bucket}/absent")


def test_batch_delete(s3, bucket):
    for key in "abc":
        s3.put_object(Bucket=bucket, Key=key, Body=b"1")
    loud = s3.delete_objects(Bucket=bucket, Delete={"Objects": [{"Key": "a"}, {"Key": "absent"}]})
    quiet = s3.delete_objects(Bucket=bucket, Delete={"Objects": [{"Key": "b", "VersionId": "null"}], "Quiet": True})
    assert ([entry["Key"] for entry in loud["Deleted"]], quiet.get("Deleted")) == (["a", "absent"], None)
    with refused(400, "MalformedXML"):
        s3.delete_objects(Bucket=bucket, Delete={"Objects": [{"Key": "c"}] * 1001})
    assert [entry["Key"] for entry in s3.list_objects(Bucket=bucket)["Contents"]] == ["c"]
