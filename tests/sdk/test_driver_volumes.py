"""PUT, GET and REMOVE on volumes, which the SQL connector carries out through presigned links."""

import io

import pytest
import requests
from databricks.sdk.errors import NotFound
from databricks.sql.exc import Error, ServerOperationError
from driver_modes import MODES, open_in
from harness import Sql, StatementFailed, connect, running

CONTENT = bytes(range(256)) * 20_000


@pytest.fixture
def volume(sql, schema):
    sql("CREATE VOLUME files")
    return f"/Volumes/{schema.replace('.', '/')}/files"


@pytest.fixture
def cursor(request, server, warehouse_id, schema, tmp_path):
    mode = getattr(request, "param", "thrift")
    with open_in(mode, server.url, warehouse_id, schema, staging_allowed_local_path=str(tmp_path)) as connection:
        yield connection.cursor()


@pytest.mark.parametrize("cursor", MODES, indirect=True)
def test_a_file_goes_up_comes_back_and_is_removed(cursor, w, volume, tmp_path):
    remote, local, back = f"{volume}/new folder/a&b=%20+é?#.bin", tmp_path / "up", tmp_path / "down"
    local.write_bytes(CONTENT)
    cursor.execute(f"PUT '{local}' INTO '{remote}'")
    assert w.files.download(remote).contents.read() == CONTENT
    cursor.execute(f"GET '{remote}' TO '{back}'")
    assert back.read_bytes() == CONTENT

    with pytest.raises(ServerOperationError, match="FILE_IN_STAGING_PATH_ALREADY_EXISTS"):
        cursor.execute(f"PUT '__input_stream__' INTO '{remote}'", input_stream=io.BytesIO(b"lost"))
    cursor.execute(f"PUT '__input_stream__' INTO 'dbfs:{remote}' OVERWRITE", input_stream=io.BytesIO(b"new"))
    assert w.files.download(remote).contents.read() == b"new"

    cursor.execute(f"REMOVE '{remote}'")
    with pytest.raises(NotFound):
        w.files.get_metadata(remote)
    with pytest.raises(Error, match="404"):
        cursor.execute(f"GET '{remote}' TO '{back}'")
    assert back.read_bytes() == CONTENT


def test_paths_that_name_no_file_of_a_volume(cursor, w, volume):
    w.files.create_directory(f"{volume}/folder")
    for path, cause in {
        "/tmp/a": "INVALID_STAGING_PATH",
        volume: "INVALID_STAGING_PATH",
        f"{volume}/folder": "it is a directory",
        f"{volume}/a/": "INVALID_STAGING_PATH",
        f"{volume}_absent/a": "VOLUME_NOT_FOUND",
        f"{volume}/../a": r"\.\.",
    }.items():
        with pytest.raises(ServerOperationError, match=cause):
            cursor.execute(f"REMOVE '{path}'")
    with pytest.raises(ServerOperationError, match="STAGING_WITHOUT_DRIVER"):
        cursor.execute(f"EXECUTE IMMEDIATE \"REMOVE '{volume}/a'\"")


def test_a_link_allows_only_its_own_transfer(sql, w, volume):
    [[operation, link, _, local]] = sql(f"PUT 'mine' INTO '{volume}/a'")
    assert (operation, local) == ("PUT", "mine")
    assert requests.put(link.replace("files%2Fa", "files%2Fb"), data=b"x", timeout=30).status_code == 403
    assert requests.put(link, data=b"first", timeout=30).ok
    assert requests.put(link, data=b"second", timeout=30).status_code == 409
    assert requests.delete(link, timeout=30).status_code == 403
    assert w.files.download(f"{volume}/a").contents.read() == b"first"


@pytest.mark.lake
def test_read_only_allows_only_get(tmp_path):
    def sql_of(server):
        client = connect(server.url)
        return Sql(client, next(iter(client.warehouses.list())).id, "main.default")

    path = "/Volumes/main/default/files/a"
    with running(tmp_path) as server:
        sql_of(server)("CREATE VOLUME files")
        connect(server.url).files.upload(path, io.BytesIO(b"kept"))
    with running(tmp_path, "--read-only") as server:
        sql = sql_of(server)
        for text in (f"PUT 'a' INTO '{path}' OVERWRITE", f"REMOVE '{path}'"):
            with pytest.raises(StatementFailed, match="read-only"):
                sql(text)
        assert requests.get(sql(f"GET '{path}' TO 'a'")[0][1], timeout=30).content == b"kept"
