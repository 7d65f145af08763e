"""`arena serve`: a contest of uploaded bots.

All that must survive is in one SQLite file, and each change to it is one transaction. `api` and `pages` read
and change it; the `workshop` builds what was uploaded, and the `conductor` plays what is queued.
"""
