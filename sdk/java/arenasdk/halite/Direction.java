package arenasdk.halite;

import java.util.List;

/** A move. */
public enum Direction {
  NORTH('n', 0, -1),
  SOUTH('s', 0, 1),
  EAST('e', 1, 0),
  WEST('w', -1, 0),
  STILL('o', 0, 0);

  public static final List<Direction> CARDINALS = List.of(NORTH, SOUTH, EAST, WEST);

  public final char letter;
  public final int dx;
  public final int dy;

  Direction(char letter, int dx, int dy) {
    this.letter = letter;
    this.dx = dx;
    this.dy = dy;
  }
}
