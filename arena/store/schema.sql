-- Format 2. Paths are relative to the folder of the database.

CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) WITHOUT ROWID;

-- A row is one version of one bot.
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    command TEXT NOT NULL,
    identity TEXT NOT NULL, -- JSON: the hash of each thing that makes this version of the bot
    added REAL, -- Unix time
    retired INTEGER NOT NULL DEFAULT 0, -- from a league
    launch TEXT -- JSON: how a league starts it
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
    bytes INTEGER NOT NULL, -- of the record and the logs
    fingerprint INTEGER, -- equal for matches that went the same way; NULL where the moves were not seen
    position TEXT -- the record and turn that it started from, if not from the beginning
);

CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches,
    seat INTEGER NOT NULL,
    entrant INTEGER NOT NULL REFERENCES entrants,
    rank INTEGER NOT NULL,
    score INTEGER NOT NULL, -- or a fraction, which SQLite keeps as it is
    mean_ms REAL,
    max_ms REAL,
    fault TEXT,
    fault_turn INTEGER,
    fault_detail TEXT,
    name TEXT NOT NULL,
    log TEXT,
    metrics TEXT, -- JSON: each metric's mean
    last_metrics TEXT, -- JSON: each metric's last value
    slowest_turn INTEGER, -- the turn that took `max_ms`
    cpu_seconds REAL,
    peak_memory_mb REAL,
    PRIMARY KEY (match, seat)
) WITHOUT ROWID;

-- Apart from `seats`, so that a leaderboard does not have to read them.
CREATE TABLE curves (
    match INTEGER NOT NULL REFERENCES matches,
    seat INTEGER NOT NULL,
    curves TEXT NOT NULL, -- JSON: for each metric, a list of [turn, value]
    PRIMARY KEY (match, seat)
);

CREATE INDEX seats_by_entrant ON seats (entrant, match);
CREATE INDEX faults ON seats (entrant, fault) WHERE fault IS NOT NULL;
CREATE INDEX fingerprints ON matches (fingerprint) WHERE fingerprint IS NOT NULL;
