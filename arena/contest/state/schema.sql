-- Format 2. These stand beside the tournament store's tables, in which an "entrant" is one version of a bot.

CREATE TABLE contest (
    format INTEGER NOT NULL,
    settings TEXT NOT NULL, -- JSON
    next_match INTEGER NOT NULL DEFAULT 1,
    finished_matches INTEGER NOT NULL DEFAULT 0,
    flags TEXT, -- JSON: the last value of each setting that `arena serve` was given
    game_source TEXT -- the text of a game that is one file
);

CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    token_hash BLOB UNIQUE, -- SHA-256; NULL once revoked
    disqualified INTEGER NOT NULL DEFAULT 0,
    finalist INTEGER REFERENCES versions
);

CREATE TABLE bots (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    owner INTEGER REFERENCES people, -- NULL for the organiser's
    retired INTEGER NOT NULL DEFAULT 0,
    disqualified INTEGER NOT NULL DEFAULT 0,
    current INTEGER REFERENCES versions -- the newest that is ready
);

CREATE TABLE versions (
    id INTEGER PRIMARY KEY REFERENCES entrants,
    bot INTEGER NOT NULL REFERENCES bots,
    number INTEGER NOT NULL,
    builtin TEXT, -- such as @miner; NULL for an upload
    status TEXT NOT NULL, -- pending, ready, failed or archived
    uploaded REAL NOT NULL,
    mu REAL NOT NULL, -- from here on, its record on the ladder
    variance REAL NOT NULL,
    matches INTEGER NOT NULL DEFAULT 0,
    wins INTEGER NOT NULL DEFAULT 0,
    faults INTEGER NOT NULL DEFAULT 0,
    fruitless INTEGER NOT NULL DEFAULT 0, -- its latest matches in a row that were unscored or repeats
    UNIQUE (bot, number)
);
CREATE INDEX pending_versions ON versions (id) WHERE status = 'pending';

CREATE TABLE build_logs (
    version INTEGER PRIMARY KEY REFERENCES versions,
    text TEXT NOT NULL
);

CREATE TABLE rating_history (
    version INTEGER NOT NULL REFERENCES versions,
    matches INTEGER NOT NULL,
    time REAL NOT NULL,
    mu REAL NOT NULL,
    variance REAL NOT NULL,
    PRIMARY KEY (version, matches)
) WITHOUT ROWID;

CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    final INTEGER NOT NULL,
    state TEXT NOT NULL, -- running, finished or cancelled
    format TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    seats TEXT NOT NULL, -- JSON: the table sizes
    options TEXT NOT NULL, -- JSON
    field TEXT NOT NULL, -- JSON: version ids, best seeded first
    draw INTEGER NOT NULL, -- the seed of its shuffles
    first_match INTEGER NOT NULL, -- its matches are numbered from here...
    matches INTEGER NOT NULL, -- ...and come to this many
    issued INTEGER NOT NULL DEFAULT 0,
    played INTEGER NOT NULL DEFAULT 0,
    unscored INTEGER NOT NULL DEFAULT 0,
    standings TEXT NOT NULL DEFAULT '[]', -- JSON
    meetings TEXT NOT NULL DEFAULT '{}', -- JSON: by NAME:NUMBER twice, [ahead, level, behind]
    limits TEXT NOT NULL, -- JSON: the clock and memory that it began with
    forfeits TEXT NOT NULL DEFAULT '{}', -- JSON: for a place in `field`, the first match that it forfeits
    forfeited INTEGER NOT NULL DEFAULT 0 -- matches that were left unplayed for that reason
);

-- A match leaves the queue in the transaction that stores its result.
CREATE TABLE queue (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL, -- ladder, friendly, tournament or final
    tournament INTEGER REFERENCES tournaments,
    asker INTEGER REFERENCES people,
    seed INTEGER NOT NULL,
    lineup TEXT NOT NULL, -- JSON: version ids by seat
    options TEXT NOT NULL, -- JSON
    limits TEXT NOT NULL -- JSON: the clock and memory that it was queued with
);
CREATE INDEX queue_by_kind ON queue (kind);
CREATE INDEX queue_by_seed ON queue (seed);
CREATE INDEX queue_by_tournament ON queue (tournament);

CREATE TABLE origins (
    match INTEGER PRIMARY KEY REFERENCES matches,
    kind TEXT NOT NULL,
    tournament INTEGER REFERENCES tournaments
);

CREATE TABLE appearances (
    bot INTEGER NOT NULL REFERENCES bots,
    match INTEGER NOT NULL REFERENCES matches,
    faulted INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    PRIMARY KEY (bot, match)
) WITHOUT ROWID;
CREATE INDEX faulty_appearances ON appearances (bot, match) WHERE faulted;
CREATE INDEX lost_appearances ON appearances (bot, match) WHERE lost;

CREATE VIEW roster AS
SELECT versions.*, bots.name, bots.owner, people.name AS entrant, bots.retired,
    bots.disqualified OR coalesce(people.disqualified, 0) AS disqualified
FROM versions JOIN bots ON bot = bots.id LEFT JOIN people ON owner = people.id;
