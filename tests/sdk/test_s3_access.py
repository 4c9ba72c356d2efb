"""A Tarn with --s3-auth, through boto3 and MinIO's client."""

import datetime
import io
import json
import os
import re
import subprocess
import sys

import pyarrow
import pytest
import requests
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from deltalake import DeltaTable, write_deltalake
from harness import running, settings
from pyiceberg.catalog import load_catalog
from s3_admin import Mc, boto, policy, printed_key, statement
from s3_tools import TOOLS, refused

# They read the data folder of a server of their own, so the run against Compose leaves them out.
pytestmark = pytest.mark.lake

ODD_KEY = "in/50%2F #1? é+[a] it's ~&=;,:@$!*().txt"


@pytest.fixture(scope="module")
def tarn(tmp_path_factory):
    with running(tmp_path_factory.mktemp("guarded"), "--s3-auth", "--log-level", "debug") as server:
        yield server


@pytest.fixture(scope="module")
def root_key(tarn):
    return printed_key(tarn)


@pytest.fixture(scope="module")
def root(tarn, root_key):
    client = boto(tarn.url, root_key)
    for bucket in ("raw", "gold"):
        client.create_bucket(Bucket=bucket)
        client.put_object(Bucket=bucket, Key="seed", Body=bucket.encode())
    return client


@pytest.fixture(scope="module")
def mc(tmp_path_factory, tarn, root_key, root):
    return Mc(tmp_path_factory.mktemp("mc"), tarn.url, root_key)


def read(client, bucket, key):
    return client.get_object(Bucket=bucket, Key=key)["Body"].read()


def keys(client, bucket, prefix=""):
    return [each["Key"] for each in client.list_objects_v2(Bucket=bucket, Prefix=prefix).get("Contents", [])]


def test_only_a_known_key_with_its_secret_is_let_in(tarn, root, root_key):
    assert re.fullmatch(r"[A-Z0-9]{20} [A-Z0-9]{40}", " ".join(root_key))
    with refused(403, "InvalidAccessKeyId"):
        boto(tarn.url, ("any", "anysecret")).list_buckets()
    with refused(403, "SignatureDoesNotMatch"):
        boto(tarn.url, (root_key[0], "wrong")).put_object(Bucket="raw", Key="seed", Body=b"lost")
    for method in ("GET", "PUT", "DELETE"):
        assert requests.request(method, f"{tarn.url}/raw/seed", timeout=90).status_code == 403
    assert read(boto(tarn.url, root_key, region="eu-central-2"), "raw", "seed") == b"raw"


def test_odd_keys_and_headers_are_signed_alike_over_http_and_https(tarn, root, root_key, tmp_path):
    authority = tmp_path / "ca.pem"
    authority.write_bytes(requests.get(f"{tarn.url}/_tarn/ca.pem", timeout=90).content)
    for client in (root, boto(tarn.url.replace("http:", "https:"), root_key, verify=str(authority))):
        client.put_object(Bucket="raw", Key=ODD_KEY, Body=b"odd", Metadata={"note": "two  spaces"})
        assert keys(client, "raw", ODD_KEY[:-3]) == [ODD_KEY]
        assert read(client, "raw", ODD_KEY) == b"odd"
        client.delete_object(Bucket="raw", Key=ODD_KEY)


def test_a_link_does_only_what_was_signed(root):
    link = root.generate_presigned_url("put_object", {"Bucket": "raw", "Key": "linked é"})
    assert requests.put(link, data=b"by link", timeout=90).ok
    assert requests.get(link, timeout=90).status_code == 403
    assert requests.put(link.replace("linked", "other"), timeout=90).status_code == 403
    assert requests.put(link + "&x-amz-copy-source=gold/seed", timeout=90).status_code == 403
    assert requests.put(link, headers={"x-amz-copy-source": "gold/seed"}, timeout=90).status_code == 403
    link = root.generate_presigned_url("get_object", {"Bucket": "raw", "Key": "linked é"})
    assert requests.get(link, timeout=90).content == b"by link"


def test_a_changed_body_or_a_wrong_clock_is_refused(tarn, root, root_key, monkeypatch):
    def send(path, signed, sent):
        request = AWSRequest("PUT", tarn.url + path, data=signed)
        S3SigV4Auth(Credentials(*root_key), "s3", "us-east-1").add_auth(request)
        return requests.put(request.url, headers=dict(request.headers), data=sent, timeout=90).text

    for path in ("/raw/seed", "/minio/admin/v3/add-canned-policy?name=changed"):
        assert "XAmzContentSHA256Mismatch" in send(path, b"one", b"two")
    past = datetime.datetime.now(datetime.UTC) - datetime.timedelta(minutes=20)
    with monkeypatch.context() as patched:
        patched.setattr("botocore.auth.get_current_datetime", lambda: past)
        assert "RequestTimeTooSkewed" in send("/raw/seed", b"one", b"one")
    assert read(root, "raw", "seed") == b"raw"


def test_a_chunk_with_a_wrong_signature_stores_nothing(tarn, root, root_key):
    class Streaming(S3SigV4Auth):
        def payload(self, request):
            return "STREAMING-AWS4-HMAC-SHA256-PAYLOAD"

    request = AWSRequest("PUT", f"{tarn.url}/raw/seed", headers={"x-amz-decoded-content-length": "3"})
    Streaming(Credentials(*root_key), "s3", "us-east-1").add_auth(request)
    body = f"3;chunk-signature={'0' * 64}\r\nnew\r\n0;chunk-signature={'0' * 64}\r\n\r\n"
    assert (
        "chunk&#39;s signature" in requests.put(request.url, headers=dict(request.headers), data=body, timeout=90).text
    )
    assert read(root, "raw", "seed") == b"raw"


def test_mc_moves_files(mc, tarn, root, root_key, tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    content = os.urandom(200_000)  # Over HTTP, mc signs it in several chunks.
    (tmp_path / "in" / "deep" / "a b.bin").write_bytes(content)
    mc("alias", "set", "mine", tarn.url, *root_key)
    mc("mb", "mine/moved")
    mc("mirror", tmp_path / "in", "mine/moved")
    mc("cp", "--checksum", "CRC32C", tmp_path / "in" / "deep" / "a b.bin", "mine/moved/trailed")
    mc("cp", "mine/moved/trailed", "mine/moved/copied")
    assert sorted(each["key"] for each in mc("ls", "-r", "mine/moved")) == ["copied", "deep/a b.bin", "trailed"]
    mc("cp", "mine/moved/copied", tmp_path / "back")
    assert (tmp_path / "back").read_bytes() == read(root, "moved", "deep/a b.bin") == content
    mc("rm", "-r", "--force", "mine/moved")
    assert keys(root, "moved") == []


def test_other_clients_sign_with_what_tarn_connect_prints(tarn, root, tmp_path):
    def printed(client):
        return settings(tarn.url, client, "--data-dir", str(tarn.data_dir))

    rows = pyarrow.table({"day": ["a b+é=/%"], "n": [1]})
    options = {"storage_options": json.loads(printed("storage-options"))}
    write_deltalake("s3://gold/table", rows, partition_by="day", **options)
    assert DeltaTable("s3://gold/table", **options).to_pyarrow_dataset().to_table().to_pylist() == rows.to_pylist()

    code = printed("pyarrow") + f"with s3.open_output_stream({'gold/' + ODD_KEY!r}) as out: out.write(b'odd')"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=90)
    (tmp_path / "rclone.conf").write_text(printed("rclone"))
    rclone = [TOOLS / "rclone", "--config", tmp_path / "rclone.conf"]
    subprocess.run([*rclone, "move", "tarn:gold/in", "tarn:gold/out"], check=True, timeout=90)
    assert read(root, "gold", ODD_KEY.replace("in/", "out/")) == b"odd"

    catalog = load_catalog("tarn", **json.loads(printed("pyiceberg")))
    table = catalog.create_table("default.signed", rows.schema)
    table.append(rows)
    assert catalog.load_table("default.signed").scan().to_arrow().to_pylist() == rows.to_pylist()


def test_the_built_in_policies(mc, tarn):
    reader, writer, both = (boto(tarn.url, mc.user(name, name)) for name in ("readonly", "writeonly", "readwrite"))
    writer.upload_fileobj(io.BytesIO(bytes(9 << 20)), "raw", "parts/big")
    assert keys(reader, "raw", "parts/") == ["parts/big"] and read(reader, "raw", "seed") == b"raw"
    for client in (reader, writer):
        with refused(403, "AccessDenied"):
            client.delete_object(Bucket="raw", Key="seed")
        with refused(403, "AccessDenied"):
            client.create_bucket(Bucket="more")
    with refused(403, "AccessDenied"):
        reader.put_object(Bucket="raw", Key="seed")
    with refused(403, "AccessDenied"):
        read(writer, "raw", "seed")
    with refused(403, "AccessDenied"):
        keys(writer, "raw")
    with refused(403, "AccessDenied"):
        writer.put_object(Bucket="raw", Key="seed", IfMatch=reader.head_object(Bucket="raw", Key="seed")["ETag"])
    both.delete_object(Bucket="raw", Key="parts/big")
    assert "admin:CreateUser" in mc.with_key(("readwrite", "secret-of-readwrite")).refused(
        "user add", "more", "12345678"
    )
    mc.admin("policy attach", "consoleAdmin", "--user", "readwrite")
    mc.with_key(("readwrite", "secret-of-readwrite")).user("more")


def test_a_delete_by_etag_needs_the_right_to_read(mc, tarn, root):
    sweeper = boto(tarn.url, mc.user("sweeper", policy(statement("Allow", ["s3:DeleteObject"], "raw/swept"))))
    etag = root.put_object(Bucket="raw", Key="swept")["ETag"]
    with refused(403, "AccessDenied"):
        sweeper.delete_object(Bucket="raw", Key="swept", IfMatch=etag)
    reply = sweeper.delete_objects(Bucket="raw", Delete={"Objects": [{"Key": "swept", "ETag": etag}]})
    assert [each["Code"] for each in reply["Errors"]] == ["AccessDenied"]
    sweeper.delete_object(Bucket="raw", Key="swept", IfMatch="*")
    assert keys(root, "raw", "swept") == []


def test_a_policy_by_bucket_and_prefix(mc, tarn, root):
    own = policy(
        statement("Allow", ["s3:*Object"], "raw/${aws:username}/*"),
        statement("Allow", ["s3:ListBucket"], "raw", Condition={"StringLike": {"s3:prefix": "etl/*"}}),
    )
    etl = boto(tarn.url, mc.user("etl", own, policy(statement("Deny", ["s3:DeleteObject"], "*/kept"))))
    for key in ("etl/a", "etl/kept"):
        etl.put_object(Bucket="raw", Key=key, Body=b"mine")
    etl.copy_object(Bucket="raw", Key="etl/b", CopySource="raw/etl/a")
    for prefix in ("", "etl"):
        with refused(403, "AccessDenied"):
            keys(etl, "raw", prefix)
    for target, source in (("etl/c", "gold/seed"), ("c", "raw/etl/a")):
        with refused(403, "AccessDenied"):
            etl.copy_object(Bucket="raw", Key=target, CopySource=source)
    with refused(403, "AccessDenied"):
        etl.put_object(Bucket="raw", Key="etl/c", Tagging="a=b")
    part = {"Bucket": "raw", "Key": "etl/c"}
    upload = etl.create_multipart_upload(**part)["UploadId"]
    with refused(403, "AccessDenied"):
        etl.upload_part_copy(UploadId=upload, PartNumber=1, CopySource="gold/seed", **part)
    with refused(400, "InvalidArgument"):
        etl.copy_object(CopySource="raw/etl/../seed", **part)

    reply = etl.delete_objects(
        Bucket="raw", Delete={"Objects": [{"Key": key} for key in ("etl/a", "etl/kept", "seed")]}
    )
    assert [each["Key"] for each in reply["Deleted"]] == ["etl/a"]
    assert {each["Key"]: each["Code"] for each in reply["Errors"]} == dict.fromkeys(
        ("etl/kept", "seed"), "AccessDenied"
    )
    assert keys(etl, "raw", "etl/") == ["etl/b", "etl/kept"] and read(root, "raw", "seed") == b"raw"


def test_a_change_to_a_user_holds_from_the_next_request(mc, tarn):
    client = boto(tarn.url, mc.user("app"))
    with refused(403, "AccessDenied"):
        read(client, "raw", "seed")
    for _ in range(2):
        mc.admin("policy attach", "readonly", "--user", "app")
    assert read(client, "raw", "seed") == b"raw"
    mc.admin("user disable", "app")
    with refused(403, "InvalidAccessKeyId"):
        read(client, "raw", "seed")
    (info,) = mc.admin("user info", "app")
    assert (info["userStatus"], info["policyName"]) == ("disabled", "readonly")
    mc.admin("user enable", "app")
    assert {each["accessKey"]: each["userStatus"] for each in mc.admin("user ls")}["app"] == "enabled"
    mc.admin("policy detach", "readonly", "--user", "app")
    with refused(403, "AccessDenied"):
        read(client, "raw", "seed")
    mc.admin("user rm", "app")
    with refused(403, "InvalidAccessKeyId"):
        read(client, "raw", "seed")
    assert "no user" in mc.refused("user info", "app")


def test_policies_are_stored_only_if_they_can_be_evaluated(mc, root_key):
    document = policy(statement("Allow", ["s3:GetObject"], "gold/*"))
    mc.user("report", document)
    assert {"readonly", "report-0"} <= {each["policy"] for each in mc.admin("policy ls")}
    assert mc.admin("policy info", "report-0")[0]["policyInfo"]["Policy"] == document
    by_address = policy(statement("Deny", ["s3:*"], "*", Condition={"NotIpAddress": {"aws:SourceIp": "::1"}}))
    assert re.search("NOT_IMPLEMENTED.*NotIpAddress", mc.refused("policy create", "report-0", mc.file(by_address)))
    assert "built in" in mc.refused("policy create", "readonly", mc.file(document))
    assert "attached to report" in mc.refused("policy rm", "report-0")
    assert "no policy" in mc.refused("policy attach", "missing", "--user", "report")
    assert "NOT_IMPLEMENTED" in mc.refused("group ls")
    assert "root key" in mc.refused("user add", root_key[0], "12345678")
    assert "8 to 128" in mc.refused("user add", "short", "1234")
    mc.admin("user rm", "report")
    mc.admin("policy rm", "report-0")
    assert "no policy" in mc.refused("policy info", "report-0")


def test_access_keys_have_at_most_their_users_rights(mc, tarn):
    own = mc.with_key(mc.user("team", "readonly"))
    limit = mc.file(policy(statement("Allow", ["s3:*"], "gold/*")))
    (made,) = own.admin("accesskey create", "--policy", limit, "--name", "gold", "--expiry-duration", "1h")
    key = made["accessKey"], made["secretKey"]
    client = boto(tarn.url, key)
    assert read(client, "gold", "seed") == b"gold"
    with refused(403, "AccessDenied"):
        read(client, "raw", "seed")
    with refused(403, "AccessDenied"):
        client.put_object(Bucket="gold", Key="seed")
    assert "Access Denied" in mc.with_key(key).refused("accesskey create")
    assert "Access Denied" in own.refused("accesskey create", "root")
    assert "is taken" in own.refused("accesskey create", "--access-key", "team")
    for listing in (own.admin("accesskey ls"), mc.admin("user svcacct ls", "team"), mc.admin("accesskey info", key[0])):
        assert key[0] in json.dumps(listing) and key[1] not in json.dumps(listing)
    for switch in ("accesskey", key[0]), ("user", "team"):
        mc.admin(f"{switch[0]} disable", switch[1])
        with refused(403, "InvalidAccessKeyId"):
            read(client, "gold", "seed")
        mc.admin(f"{switch[0]} enable", switch[1])
        assert read(client, "gold", "seed") == b"gold"
    own.admin("accesskey edit", key[0], "--secret-key", "another-secret")
    with refused(403, "SignatureDoesNotMatch"):
        read(client, "gold", "seed")
    own.admin("accesskey rm", key[0])
    mc.admin("user svcacct add", "team", "--access-key", "second", "--secret-key", "secret-of-second")
    mc.admin("user rm", "team")
    for gone in (key, ("second", "secret-of-second")):
        with refused(403, "InvalidAccessKeyId"):
            read(boto(tarn.url, gone), "gold", "seed")


def test_no_secret_is_on_disk_in_the_log_or_served(mc, tarn, root_key):
    key = mc.user("hidden", policy(statement("Allow", ["s3:GetObject"], "a-hidden-bucket/*")))
    served = requests.get(f"{tarn.url}/_tarn/connect", timeout=90).content
    assert b"YOUR_SECRET_KEY" in served
    written = b"".join(path.read_bytes() for path in tarn.data_dir.parent.rglob("*") if path.is_file())
    for secret in (root_key[1], key[1], "a-hidden-bucket"):
        assert secret.encode() not in written + served
