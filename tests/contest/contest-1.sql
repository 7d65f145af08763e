-- A contest as format 1 stored it, with its final queued. Later versions must open it.
PRAGMA application_id = 1098018401;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE appearances (
    bot INTEGER NOT NULL REFERENCES bots,
    match INTEGER NOT NULL REFERENCES matches,
    faulted INTEGER NOT NULL,
    PRIMARY KEY (bot, match)
) WITHOUT ROWID;
INSERT INTO "appearances" VALUES(1,1,0);
INSERT INTO "appearances" VALUES(1,2,0);
INSERT INTO "appearances" VALUES(2,1,0);
INSERT INTO "appearances" VALUES(2,2,0);
CREATE TABLE bots (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    owner INTEGER REFERENCES people, -- NULL for the organiser's
    retired INTEGER NOT NULL DEFAULT 0,
    disqualified INTEGER NOT NULL DEFAULT 0,
    current INTEGER REFERENCES versions -- the newest that is ready
);
INSERT INTO "bots" VALUES(1,'a',1,0,0,0);
INSERT INTO "bots" VALUES(2,'b',2,0,0,1);
CREATE TABLE build_logs (
    version INTEGER PRIMARY KEY REFERENCES versions,
    text TEXT NOT NULL
);
INSERT INTO "build_logs" VALUES(0,'');
INSERT INTO "build_logs" VALUES(1,'');
CREATE TABLE contest (
    format INTEGER NOT NULL,
    settings TEXT NOT NULL, -- JSON
    next_match INTEGER NOT NULL DEFAULT 1,
    finished_matches INTEGER NOT NULL DEFAULT 0,
    record_bytes INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "contest" VALUES(1,'{"name":"Arena contest","game":"halite","options":{},"seats":2,"turn_timeout":2.0,"init_timeout":30.0,"time_bank":0.0,"memory_mb":1024,"deadline":null,"paused":false,"ladder":true,"ladder_interval":1.0}',5,2,200);
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    command TEXT NOT NULL,
    identity TEXT NOT NULL -- JSON: the hash of each thing that makes this version of the bot
);
INSERT INTO "entrants" VALUES(0,'a:1','a','{"upload": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}');
INSERT INTO "entrants" VALUES(1,'b:1','b','{"upload": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}');
CREATE TABLE kept_records (
    final INTEGER NOT NULL,
    match INTEGER NOT NULL REFERENCES matches,
    bytes INTEGER NOT NULL,
    PRIMARY KEY (final, match)
) WITHOUT ROWID;
INSERT INTO "kept_records" VALUES(0,1,100);
INSERT INTO "kept_records" VALUES(0,2,100);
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
INSERT INTO "matches" VALUES(1,'halite',1994401315,1,'[1, 0]',9,NULL,1,1.79887034737638449666e+09,'records/0/1.arena',100);
INSERT INTO "matches" VALUES(2,'halite',1994401315,1,'[0, 1]',9,NULL,1,1.79887034737720632546e+09,'records/0/2.arena',100);
CREATE TABLE option_sets (
    id INTEGER PRIMARY KEY,
    options TEXT NOT NULL UNIQUE -- JSON
);
INSERT INTO "option_sets" VALUES(1,'{}');
CREATE TABLE origins (
    match INTEGER PRIMARY KEY REFERENCES matches,
    kind TEXT NOT NULL,
    tournament INTEGER REFERENCES tournaments
);
INSERT INTO "origins" VALUES(1,'ladder',NULL);
INSERT INTO "origins" VALUES(2,'ladder',NULL);
CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    token_hash BLOB UNIQUE, -- SHA-256; NULL once revoked
    disqualified INTEGER NOT NULL DEFAULT 0,
    finalist INTEGER REFERENCES versions
);
INSERT INTO "people" VALUES(1,'a',X'E4A0BF2B7FDD971BA670E92DA195B60AC4580AB1C0C00A3124CE8989E387D367',0,NULL);
INSERT INTO "people" VALUES(2,'b',X'BF32C682A7FE82B97DD4D033F5E958EBFE02782B8B6660E7D6EEC6266B764DF2',0,NULL);
CREATE TABLE queue (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL, -- ladder, friendly, tournament or final
    tournament INTEGER REFERENCES tournaments,
    asker INTEGER REFERENCES people,
    seed INTEGER NOT NULL,
    lineup TEXT NOT NULL, -- JSON: version ids by seat
    options TEXT NOT NULL -- JSON
);
INSERT INTO "queue" VALUES(3,'final',1,NULL,705080605,'[1, 0]','{}');
INSERT INTO "queue" VALUES(4,'final',1,NULL,705080605,'[0, 1]','{}');
CREATE TABLE rating_history (
    version INTEGER NOT NULL REFERENCES versions,
    matches INTEGER NOT NULL,
    time REAL NOT NULL,
    mu REAL NOT NULL,
    variance REAL NOT NULL,
    PRIMARY KEY (version, matches)
) WITHOUT ROWID;
INSERT INTO "rating_history" VALUES(0,1,1.798870347376907587e+09,2.23647686165263515079e+01,6.50523921386550370033e+01);
INSERT INTO "rating_history" VALUES(0,2,1.79887034737743830683e+09,20.3441213921881,6.11852946736140808087e+01);
INSERT INTO "rating_history" VALUES(1,1,1.79887034737688922877e+09,2.7635231383473648492e+01,6.50523921386550370033e+01);
INSERT INTO "rating_history" VALUES(1,2,1.79887034737744903566e+09,29.6558786078119,6.11852946736140950161e+01);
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
INSERT INTO "seats" VALUES(1,0,1,1,1,NULL,NULL,NULL,NULL,NULL,'',NULL,NULL);
INSERT INTO "seats" VALUES(1,1,0,2,0,NULL,NULL,NULL,NULL,NULL,'',NULL,NULL);
INSERT INTO "seats" VALUES(2,0,0,2,0,NULL,NULL,NULL,NULL,NULL,'',NULL,NULL);
INSERT INTO "seats" VALUES(2,1,1,1,1,NULL,NULL,NULL,NULL,NULL,'',NULL,NULL);
CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) WITHOUT ROWID;
INSERT INTO "settings" VALUES('game','"halite"');
CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    final INTEGER NOT NULL,
    state TEXT NOT NULL, -- running, finished or cancelled
    format TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    seats INTEGER NOT NULL,
    options TEXT NOT NULL, -- JSON
    field TEXT NOT NULL, -- JSON: version ids, best seeded first
    draw INTEGER NOT NULL, -- the seed of its shuffles
    first_match INTEGER NOT NULL, -- its matches are numbered from here...
    matches INTEGER NOT NULL, -- ...and come to this many
    issued INTEGER NOT NULL DEFAULT 0,
    played INTEGER NOT NULL DEFAULT 0,
    unscored INTEGER NOT NULL DEFAULT 0,
    standings TEXT NOT NULL DEFAULT '[]' -- JSON
);
INSERT INTO "tournaments" VALUES(1,'Final',1,'running','round-robin',1,2,'{}','[1, 0]',8671849910829613,3,2,2,0,0,'[]');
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
    unscored_in_a_row INTEGER NOT NULL DEFAULT 0,
    UNIQUE (bot, number)
);
INSERT INTO "versions" VALUES(0,1,1,NULL,'ready',1.79887034737464165685e+09,20.3441213921881,6.11852946736140808087e+01,2,0,0,0);
INSERT INTO "versions" VALUES(1,2,1,NULL,'ready',1.79887034737546801571e+09,29.6558786078119,6.11852946736140950161e+01,2,2,0,0);
CREATE INDEX seats_by_entrant ON seats (entrant, match);
CREATE INDEX faults ON seats (entrant, fault) WHERE fault IS NOT NULL;
CREATE INDEX pending_versions ON versions (id) WHERE status = 'pending';
CREATE INDEX queue_by_kind ON queue (kind);
CREATE INDEX queue_by_seed ON queue (seed);
CREATE INDEX queue_by_tournament ON queue (tournament);
CREATE INDEX faulty_appearances ON appearances (bot, match) WHERE faulted;
CREATE VIEW roster AS
SELECT versions.*, bots.name, bots.owner, people.name AS entrant, bots.retired,
    bots.current IS versions.id AS is_current,
    bots.disqualified OR coalesce(people.disqualified, 0) AS disqualified
FROM versions JOIN bots ON bot = bots.id LEFT JOIN people ON owner = people.id;
COMMIT;
