-- What the disk cannot say about a workspace object. The disk decides whether it exists.
CREATE TABLE objects (
    path       TEXT PRIMARY KEY,  -- absolute, without /Workspace
    id         INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    -- 1 for a file that stays a file even if it looks like a notebook.
    plain_file INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
