"""Uploads in parts, through boto3."""

import base64
import hashlib
import io

import pytest
from boto3.s3.transfer import TransferConfig
from s3_tools import refused
from samples import MIB, noise

FIRST, LAST = noise(5 * MIB), b"the last part"


class Upload:
    def __init__(self, s3, bucket, key="big", **options):
        self.s3, self.name = s3, {"Bucket": bucket, "Key": key}
        self.ref = self.name | {"UploadId": s3.create_multipart_upload(**self.name, **options)["UploadId"]}

    def part(self, number, body, **options):
        reply = self.s3.upload_part(**self.ref, PartNumber=number, Body=body, **options)
        return {"PartNumber": number, "ETag": reply["ETag"]}

    def complete(self, *parts, **options):
        return self.s3.complete_multipart_upload(**self.ref, MultipartUpload={"Parts": parts}, **options)

    def read(self, **options):
        return self.s3.get_object(**self.name, **options)["Body"].read()


def test_parts_in_any_order_make_one_object(s3, bucket):
    upload = Upload(s3, bucket, ContentType="text/csv", Metadata={"a": "1"})
    last = upload.part(2, LAST)
    upload.part(1, b"replaced")
    upload.part(3, b"left out")
    first = upload.part(1, FIRST)
    assert s3.list_objects_v2(Bucket=bucket)["KeyCount"] == 0
    etag = upload.complete(first, last)["ETag"]
    assert etag == f'"{hashlib.md5(hashlib.md5(FIRST).digest() + hashlib.md5(LAST).digest()).hexdigest()}-2"'
    head = s3.head_object(**upload.name, PartNumber=1)
    assert (head["ETag"], head["PartsCount"], head["ContentLength"]) == (etag, 2, len(FIRST))
    assert (head["ContentType"], head["Metadata"]) == ("text/csv", {"a": "1"})
    assert (upload.read(), upload.read(PartNumber=2)) == (FIRST + LAST, LAST)
    attributes = s3.get_object_attributes(**upload.name, ObjectAttributes=["ObjectSize", "ObjectParts"])
    assert (attributes["ObjectSize"], attributes["ObjectParts"]["TotalPartsCount"]) == (len(FIRST + LAST), 2)


def test_a_refused_completion_can_be_mended(s3, bucket):
    s3.put_object(Bucket=bucket, Key="big", Body=b"old")
    upload = Upload(s3, bucket)
    one, two, three = upload.part(1, FIRST), upload.part(2, LAST), upload.part(3, LAST)
    for code, parts in [
        ("InvalidPartOrder", [two, one]),
        ("InvalidPart", [one, two | {"PartNumber": 9}]),
        ("InvalidPart", [one | {"ETag": two["ETag"]}]),
        ("EntityTooSmall", [two, three]),
    ]:
        with refused(400, code):
            upload.complete(*parts)
    with refused(400, "MalformedXML", "InvalidRequest"):
        upload.complete()
    with refused(412, "PreconditionFailed"):
        upload.complete(one, three, IfNoneMatch="*")
    with refused(400, "InvalidArgument"):
        upload.part(10001, LAST)
    assert upload.read() == b"old"
    upload.complete(one, three)
    assert upload.read() == FIRST + LAST


def test_list_and_abort(s3, bucket):
    upload = Upload(s3, bucket, "a b+c")
    for number in (5, 1, 3):
        upload.part(number, b"x" * number)
    pages = s3.get_paginator("list_parts").paginate(**upload.ref, PaginationConfig={"PageSize": 2})
    assert [[(part["PartNumber"], part["Size"]) for part in page["Parts"]] for page in pages] == [
        [(1, 1), (3, 3)],
        [(5, 5)],
    ]
    [listed] = s3.list_multipart_uploads(Bucket=bucket, Prefix="a b+c")["Uploads"]
    assert (listed["Key"], listed["UploadId"]) == ("a b+c", upload.ref["UploadId"])
    s3.abort_multipart_upload(**upload.ref)
    assert "Uploads" not in s3.list_multipart_uploads(Bucket=bucket, Prefix="a b+c")
    with refused(404, "NoSuchUpload"):
        upload.part(1, FIRST)


def test_parts_copied_from_an_object(s3, bucket):
    s3.put_object(Bucket=bucket, Key="source", Body=FIRST)
    upload = Upload(s3, bucket)

    def copy(number, **options):
        reply = s3.upload_part_copy(**upload.ref, PartNumber=number, CopySource=f"{bucket}/source", **options)
        return {"PartNumber": number, "ETag": reply["CopyPartResult"]["ETag"]}

    for bad in ("bytes=5-", "bytes=9-2", f"bytes=0-{len(FIRST)}"):
        with refused(400, "InvalidArgument"):
            copy(1, CopySourceRange=bad)
    upload.complete(copy(1), copy(2, CopySourceRange="bytes=10-19"))
    assert upload.read() == FIRST + FIRST[10:20]


def test_a_checksum_of_the_parts_checksums(s3, bucket):
    def text(digest):
        return base64.b64encode(digest).decode()

    upload = Upload(s3, bucket, ChecksumAlgorithm="SHA256")
    digests = [hashlib.sha256(body).digest() for body in (FIRST, LAST)]
    one = upload.part(1, FIRST, ChecksumAlgorithm="SHA256") | {"ChecksumSHA256": text(digests[0])}
    two = upload.part(2, LAST, ChecksumAlgorithm="SHA256") | {"ChecksumSHA256": text(digests[1])}
    with refused(400, "InvalidPart"):
        upload.complete(one, two | {"ChecksumSHA256": text(digests[0])})
    whole = text(hashlib.sha256(b"".join(digests)).digest()) + "-2"
    assert upload.complete(one, two)["ChecksumSHA256"] == whole
    assert s3.head_object(**upload.name, ChecksumMode="ENABLED")["ChecksumSHA256"] == whole


@pytest.mark.parametrize("secure", [False, True])
def test_managed_transfers(peer, secure):
    s3, bucket = peer.client(peer.secure_url if secure else peer.url), f"managed-{int(secure)}"
    config, body = TransferConfig(multipart_threshold=5 * MIB, multipart_chunksize=5 * MIB), noise(11 * MIB)
    s3.create_bucket(Bucket=bucket)
    s3.upload_fileobj(io.BytesIO(body), bucket, "a", Config=config)
    s3.copy({"Bucket": bucket, "Key": "a"}, bucket, "b", Config=config)
    s3.download_fileobj(bucket, "b", got := io.BytesIO(), Config=config)
    assert got.getvalue() == body
    assert s3.head_object(Bucket=bucket, Key="a")["ETag"].endswith('-3"')
