-- Paths are relative to the folder of the database.

CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) WITHOUT ROWID;

CREATE TABLE entrants (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    command TEXT NOT NULL,
    identity TEXT NOT NULL -- JSON: the hash of each thing that makes this version of the bot
);

CREATE TABLE option_sets (
    id INTEGER PRIMARY KEY,
    options TEXT NOT NULL UNIQUE -- JSON
);

CREATE TABLE matches (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    seed INTEGER NOT NULL,
    option_set INTEGER NOT NULL REFERENCES option_sets,
    lineup TEXT NOT NULL, -- JSON: entrant ids by seat
    turns INTEGER NOT NULL,
    unscored TEXT, -- why the match has no rows in `seats`
    attempts INTEGER NOT NULL,
    finished REAL NOT NULL, -- Unix time
    record TEXT,
    bytes INTEGER NOT NULL -- of the record and the logs
);

CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches,
    seat INTEGER NOT NULL,
    entrant INTEGER NOT NULL REFERENCES entrants,
    rank INTEGER NOT NULL,
    score INTEGER NOT NULL,
    mean_ms REAL,
    max_ms REAL,
    fault TEXT,
    fault_turn INTEGER,
    fault_detail TEXT,
    name TEXT NOT NULL,
    log TEXT,
    metrics TEXT, -- JSON
    PRIMARY KEY (match, seat)
) WITHOUT ROWID;

CREATE INDEX seats_by_entrant ON seats (entrant, match);
CREATE INDEX faults ON seats (entrant, fault) WHERE fault IS NOT NULL;
