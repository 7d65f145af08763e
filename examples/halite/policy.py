"""A Halite policy of nine numbers. As a program, it plays those that train.py saved: python policy.py FILE"""

import sys

import numpy as np

import arena

SHIPS = 12
WEIGHTS = 9
DX, DY = np.array([[0, 0, 0, 1, -1], [0, -1, 1, 0, 0]])  # stay, north, south, east, west


def act(weights, seen, masks):
    """Each ship takes the move that scores best. `weights` are the same for all games, or a row for each."""
    games, _, height, width = seen["planes"].shape
    each = np.arange(games)
    present, x, y, cargo = seen["ships"].transpose(2, 0, 1)[..., None]  # by game, ship and move
    to_x, to_y = (x.astype(int) + DX) % width, (y.astype(int) + DY) % height
    halite = np.sqrt(seen["planes"][each[:, None, None], 0, to_y, to_x] / 100)
    home = seen["planes"][:, 3].reshape(games, 1, 1, -1).argmax(-1)
    dx, dy = abs(to_x - home % width), abs(to_y - home // width)
    distance = np.minimum(dx, width - dx) + np.minimum(dy, height - dy)
    turns_left, stays = seen["numeric"][:, 0], np.arange(5) == 0
    done = (cargo > 700) | (turns_left[:, None, None] < distance[..., :1] + 15)
    features = [when * what for when in (done, ~done) for what in (halite, stays, stays * halite, distance)]
    w = np.broadcast_to(weights, (games, WEIGHTS)).T
    scores = sum(weight[:, None, None] * feature for weight, feature in zip(w, features, strict=False))
    legal = masks[:, :-2].reshape(games, SHIPS, 6)[..., :5] == 1

    # So that ships do not collide, those that cannot move keep their cells, and the others choose in turn.
    cells, taken = to_y * width + to_x, np.zeros((games, height * width), bool)
    stuck = (present[..., 0] == 1) & ~legal[..., 1]
    taken[stuck.nonzero()[0], cells[..., 0][stuck]] = True
    actions = np.zeros((games, SHIPS + 1), int)
    for ship in range(int(present.sum(1).max())):
        free = legal[:, ship] & ~taken[each[:, None], cells[:, ship]]
        actions[:, ship] = np.where(free, scores[:, ship], -np.inf).argmax(-1)
        taken[each, cells[each, ship, actions[:, ship]]] |= present[:, ship, 0] == 1
    actions[:, -1] = masks[:, -1] * ~taken[each, home.ravel()] * (turns_left > 250 + 50 * w[-1])
    return actions


if __name__ == "__main__":
    learnt = np.load(sys.argv[1])
    arena.policy_bot(lambda seen, masks: act(learnt, seen, masks), "halite", max_ships=SHIPS).serve()
