"""Objects as the lake's files: across a restart, in snapshots, and when another program writes them."""

import hashlib

import requests
from harness import running
from s3_tools import new_bucket, refused, s3_client, storage_options

PART = b"p" * (5 << 20)


def test_objects_and_uploads_outlast_a_restart(tmp_path):
    with running(tmp_path) as server:
        s3 = s3_client(storage_options(server.url))
        name = {"Bucket": new_bucket(s3), "Key": "a/b"}
        s3.put_object(**name, Body=b"first", Metadata={"made": "before"}, Tagging="kept=yes")
        upload = name | {"UploadId": s3.create_multipart_upload(**name)["UploadId"]}
        parts = [{"PartNumber": 1, "ETag": s3.upload_part(**upload, PartNumber=1, Body=PART)["ETag"]}]
    with running(tmp_path) as server:
        s3 = s3_client(storage_options(server.url))
        requests.post(f"{server.url}/_tarn/snapshots/saved", timeout=60).raise_for_status()
        parts += [{"PartNumber": 2, "ETag": s3.upload_part(**upload, PartNumber=2, Body=b"end")["ETag"]}]
        s3.complete_multipart_upload(**upload, MultipartUpload={"Parts": parts})
        file = server.lake / name["Bucket"] / "a" / "b"
        assert file.read_bytes() == PART + b"end"

        requests.post(f"{server.url}/_tarn/reset", timeout=60).raise_for_status()
        with refused(404, "NoSuchBucket"):
            s3.get_object(**name)
        requests.post(f"{server.url}/_tarn/snapshots/saved/restore", timeout=60).raise_for_status()
        restored = s3.get_object(**name)
        assert (restored["Body"].read(), restored["Metadata"]) == (b"first", {"made": "before"})
        assert s3.get_object_tagging(**name)["TagSet"] == [{"Key": "kept", "Value": "yes"}]

        file.write_bytes(b"changed on disk")
        changed = s3.head_object(**name)
        assert (changed["ETag"], changed["Metadata"]) == (f'"{hashlib.md5(b"changed on disk").hexdigest()}"', {})
