-- Unity Catalog's grants. They follow their object through a rename and an UNDROP, and end with it.
CREATE TABLE grants (
    object_id TEXT NOT NULL REFERENCES objects (id) ON DELETE CASCADE,
    principal TEXT NOT NULL COLLATE NOCASE,
    privilege TEXT NOT NULL,
    grantor TEXT NOT NULL,
    PRIMARY KEY (object_id, principal, privilege)
) STRICT;
