-- A database as format 1 wrote it. Never change this file: later versions must open it.
PRAGMA application_id = 1098018401;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    command TEXT NOT NULL,
    identity TEXT NOT NULL -- JSON: the hash of each thing that makes this version of the bot
);
INSERT INTO "entrants" VALUES(0,'@thrifty','@thrifty','{}');
INSERT INTO "entrants" VALUES(1,'@random','@random','{}');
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
INSERT INTO "matches" VALUES(0,'bids',4771331759642840,1,'[0, 1]',10,NULL,1,1.79886932069484615321e+09,'replays/bids-20270102-055520-4771331759642840.arena',565);
INSERT INTO "matches" VALUES(1,'bids',4771331759642840,1,'[1, 0]',10,NULL,1,1.79886932069545888899e+09,'replays/bids-20270102-055520-4771331759642840-2.arena',577);
CREATE TABLE option_sets (
    id INTEGER PRIMARY KEY,
    options TEXT NOT NULL UNIQUE -- JSON
);
INSERT INTO "option_sets" VALUES(1,'{"coins": 100, "turn_limit": 10}');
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
INSERT INTO "seats" VALUES(0,0,0,1,8,0.001,0.007,NULL,NULL,NULL,'thrifty',NULL,NULL);
INSERT INTO "seats" VALUES(0,1,1,2,2,0.002,0.008,NULL,NULL,NULL,'random',NULL,NULL);
INSERT INTO "seats" VALUES(1,0,1,2,2,0.001,0.004,NULL,NULL,NULL,'random',NULL,NULL);
INSERT INTO "seats" VALUES(1,1,0,1,8,0.0,0.001,NULL,NULL,NULL,'thrifty',NULL,NULL);
CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) WITHOUT ROWID;
INSERT INTO "settings" VALUES('--code file','null');
INSERT INTO "settings" VALUES('command','"tournament"');
INSERT INTO "settings" VALUES('format','"round-robin"');
INSERT INTO "settings" VALUES('game','"bids"');
INSERT INTO "settings" VALUES('init_timeout','30.0');
INSERT INTO "settings" VALUES('memory','4096');
INSERT INTO "settings" VALUES('number of bots','2');
INSERT INTO "settings" VALUES('number of option sets','1');
INSERT INTO "settings" VALUES('option coins','100');
INSERT INTO "settings" VALUES('option turn_limit','10');
INSERT INTO "settings" VALUES('places','[]');
INSERT INTO "settings" VALUES('rounds','1');
INSERT INTO "settings" VALUES('rules version','1');
INSERT INTO "settings" VALUES('sandbox','false');
INSERT INTO "settings" VALUES('seats','2');
INSERT INTO "settings" VALUES('seed','1');
INSERT INTO "settings" VALUES('time_bank','0.0');
INSERT INTO "settings" VALUES('turn_timeout','2.0');
INSERT INTO "settings" VALUES('version of the built-ins','"0.1.0"');
CREATE INDEX seats_by_entrant ON seats (entrant, match);
CREATE INDEX faults ON seats (entrant, fault) WHERE fault IS NOT NULL;
COMMIT;
