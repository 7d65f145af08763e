import arena

LINES = [(1, 0), (0, 1), (1, 1), (1, -1)]


class ConnectFour(arena.State):
    """Drop discs into columns, and be the first with four in a row."""

    def __init__(self, width=7, height=6):
        self.rows = [["."] * width for _ in range(height)]
        self.all_moves, self.seat, self.winner = range(width), 0, None

    def to_move(self):
        return self.seat if self.winner is None and "." in self.rows[0] else None

    def legal_moves(self, seat):
        return [x for x, cell in enumerate(self.rows[0]) if cell == "."]

    def apply(self, x):
        y = max(y for y, row in enumerate(self.rows) if row[x] == ".")
        self.rows[y][x] = "XO"[self.seat]
        if any(self.run(x, y, dx, dy) + self.run(x, y, -dx, -dy) >= 3 for dx, dy in LINES):
            self.winner = self.seat
        self.seat = 1 - self.seat

    def run(self, x, y, dx, dy):
        inside = 0 <= y + dy < len(self.rows) and 0 <= x + dx < len(self.rows[0])
        same = inside and self.rows[y + dy][x + dx] == self.rows[y][x]
        return 1 + self.run(x + dx, y + dy, dx, dy) if same else 0

    def board(self):
        return "\n".join(map(" ".join, [*self.rows, map(str, self.all_moves)]))

    def scores(self):
        return [0.5, 0.5] if self.winner is None else [self.winner == 0, self.winner == 1]

    def observation(self, seat):  # optional: with all_moves, it lets the game be learned
        value = {".": 0, "XO"[seat]: 1, "OX"[seat]: -1}
        return [value[cell] for row in self.rows for cell in row]
