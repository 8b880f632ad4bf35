-- The guest with whom a user last chatted in private under a name, which may since have passed to another.
CREATE TABLE acquaintances (
    user INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    handle TEXT NOT NULL,
    guest INTEGER NOT NULL,                -- no reference, as the row must outlast the guest
    met_at REAL NOT NULL,
    PRIMARY KEY (user, handle)
) WITHOUT ROWID;
