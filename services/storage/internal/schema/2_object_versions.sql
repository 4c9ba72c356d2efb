-- What is known of each version of an object in a bucket. See package ledger.
CREATE TABLE object_versions (
    bucket      TEXT NOT NULL,
    key         TEXT NOT NULL,
    modified_ns INTEGER NOT NULL,
    size        INTEGER NOT NULL,
    etag        TEXT NOT NULL,
    -- An ObjectInfo, or NULL for a file that another program wrote.
    stored      BLOB,
    PRIMARY KEY (bucket, key, modified_ns)
) STRICT, WITHOUT ROWID;
