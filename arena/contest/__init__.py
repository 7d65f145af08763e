"""`arena serve`: a contest of uploaded bots.

All that must survive is in one SQLite file, and each change to it is one transaction. `site` reads and
changes it for visitors, `entries.builder` builds what was uploaded, and `play.scheduler` plays what is
queued. `daemon` starts all three. Imports point down: `site`, `play`, `entries`, `state`.
"""
