-- From format 1 to format 2, which schema.sql describes.

ALTER TABLE entrants ADD added REAL;
ALTER TABLE entrants ADD retired INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD launch TEXT;

ALTER TABLE matches ADD fingerprint INTEGER;
ALTER TABLE matches ADD position TEXT;

ALTER TABLE seats ADD last_metrics TEXT;
ALTER TABLE seats ADD slowest_turn INTEGER;
ALTER TABLE seats ADD cpu_seconds REAL;
ALTER TABLE seats ADD peak_memory_mb REAL;

CREATE TABLE curves (
    match INTEGER NOT NULL REFERENCES matches,
    seat INTEGER NOT NULL,
    curves TEXT NOT NULL,
    PRIMARY KEY (match, seat)
);

CREATE INDEX fingerprints ON matches (fingerprint) WHERE fingerprint IS NOT NULL;

INSERT INTO settings SELECT 'by', '"wins"' FROM settings WHERE key = 'command' AND value IN ('"compare"', '"tune"');
