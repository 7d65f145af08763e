-- From format 1 to format 2, which schema.sql describes.

ALTER TABLE contest DROP record_bytes;
ALTER TABLE contest ADD flags TEXT;
ALTER TABLE contest ADD game_source TEXT;
DROP TABLE kept_records;
ALTER TABLE versions RENAME unscored_in_a_row TO fruitless;

-- The settings have the fields of a match's limits, among others that are then not read.
ALTER TABLE queue ADD limits TEXT;
UPDATE queue SET limits = (SELECT settings FROM contest);
ALTER TABLE tournaments ADD meetings TEXT NOT NULL DEFAULT '{}';
ALTER TABLE tournaments ADD limits TEXT;
UPDATE tournaments SET limits = (SELECT settings FROM contest), seats = json_array(seats);
ALTER TABLE tournaments ADD forfeits TEXT NOT NULL DEFAULT '{}';
ALTER TABLE tournaments ADD forfeited INTEGER NOT NULL DEFAULT 0;

ALTER TABLE appearances ADD lost INTEGER NOT NULL DEFAULT 0;
UPDATE appearances SET lost = 1 WHERE 1 < (
    SELECT min(rank) FROM seats JOIN versions ON entrant = versions.id
    WHERE seats.match = appearances.match AND versions.bot = appearances.bot
);
CREATE INDEX lost_appearances ON appearances (bot, match) WHERE lost;
