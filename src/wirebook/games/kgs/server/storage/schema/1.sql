-- Times are seconds since 1970.

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used again, as games name their players by it
    name TEXT NOT NULL,
    handle TEXT UNIQUE,                    -- the name in lower case; NULL once a guest has given it up
    password TEXT,                         -- scrypt, with its cost and salt; NULL for a guest
    admin INTEGER NOT NULL DEFAULT 0,
    blocked TEXT,                          -- the reason
    realname TEXT NOT NULL DEFAULT '',
    email TEXT NOT NULL DEFAULT '',
    shows_email INTEGER NOT NULL DEFAULT 0,
    info TEXT NOT NULL DEFAULT '',
    homepage TEXT NOT NULL DEFAULT '',
    picture BLOB,
    last_offer BLOB,                       -- a new_game frame
    strength REAL,
    doubt REAL,
    registered_at REAL NOT NULL DEFAULT 0,
    login_at REAL NOT NULL DEFAULT 0,
    address TEXT NOT NULL DEFAULT ''       -- of the last login
);

CREATE TABLE tokens (
    digest BLOB PRIMARY KEY,
    user INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    used_at REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX tokens_by_user ON tokens (user);

CREATE TABLE ratings (
    user INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    day INTEGER NOT NULL,
    strength REAL NOT NULL,
    PRIMARY KEY (user, day)
) WITHOUT ROWID;

CREATE TABLE memos (
    reader INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    writer TEXT NOT NULL,
    written_at REAL NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX memos_by_reader ON memos (reader);

CREATE TABLE bans (address TEXT PRIMARY KEY, handle TEXT NOT NULL, until REAL NOT NULL);

CREATE TABLE rooms (channel INTEGER PRIMARY KEY, charter TEXT NOT NULL);  -- JSON

CREATE TABLE games (
    id INTEGER PRIMARY KEY,                -- its start, in milliseconds
    black INTEGER REFERENCES users,
    white INTEGER REFERENCES users,
    owner INTEGER REFERENCES users,
    open INTEGER NOT NULL DEFAULT 1,
    kept INTEGER NOT NULL DEFAULT 0,
    record TEXT NOT NULL DEFAULT ''        -- JSON
);
CREATE INDEX games_by_black ON games (black);
CREATE INDEX games_by_white ON games (white);
CREATE INDEX games_by_owner ON games (owner);

-- A game's tree is these upd_tree frames, applied in order.
CREATE TABLE edits (game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE, frame BLOB NOT NULL);
CREATE INDEX edits_by_game ON edits (game);

-- The stretches of a node's comment that observers wrote while the game was on.
CREATE TABLE asides (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    node INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    PRIMARY KEY (game, node, start)
) WITHOUT ROWID;

CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO counters VALUES ('channel', 0), ('game', 0), ('results', 0);
