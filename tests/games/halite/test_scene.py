import json

from arena.games.scene import patched
from tests.games.halite.positions import WIDTH, position, step


def test_a_patch_tells_all_that_a_turn_did():
    match = position([(3, 3, 10), (6, 6, 0)], [(5, 3, 20)], [(20, 9, 0)], cells={(6, 6): 40})
    before = json.loads(match.scene())
    match.eject(2)
    step(match, "m 0 e c 1", "m 2 w g")
    patch = json.loads(match.changes())
    assert patched(before, patch) == json.loads(match.scene())
    assert patch["cells"] == {str(6 * WIDTH + 6): 0, str(3 * WIDTH + 4): 30}
    assert patch["ships"] == {"0": None, "1": None, "2": None, "3": None, "4": [1, 8, 0, 0, 0]}
    assert patch["structures"][str(6 * WIDTH + 6)] == {"seat": 0, "kind": "dropoff"}
    assert patch["status"] == ["playing", "playing", "ejected"]
    events = [(event["kind"], event["at"], event["ships"]) for event in patch["events"]]
    assert events == [("build", [6, 6], [1]), ("collision", [4, 3], [0, 2]), ("spawn", [8, 0], [4])]
