CREATE TABLE s3_records (
    -- "key" or "policy".
    kind      TEXT NOT NULL,
    name      TEXT NOT NULL,
    sealed_by TEXT NOT NULL,
    -- JSON, encrypted.
    sealed    BLOB NOT NULL,
    PRIMARY KEY (kind, name)
) STRICT;
