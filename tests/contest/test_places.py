from arena.contest.models import Standing
from arena.contest.play.tournaments import placed
from arena.stats.intervals import Estimate


def test_an_exact_tie_shares_a_place():
    def standing(elo, note):
        blank = dict.fromkeys(Standing.__struct_fields__, 0)
        return Standing(**blank | {"elo": Estimate(elo, -500, 500), "note": note})

    standings = [standing(50, "won"), standing(50, ""), standing(50, ""), standing(-150, "")]
    assert [each.place for each in placed(standings)] == [1, 2, 2, 4]
