package arenasdk.halite;

import java.util.ArrayList;
import java.util.List;

/** One seat's bank and pieces, as they were at the start of the turn. */
public record Player(
    int seat, int bank, Position shipyard, List<Ship> ships, List<Position> dropoffs) {

  /** The shipyard and the dropoffs. */
  public List<Position> structures() {
    List<Position> all = new ArrayList<>(dropoffs);
    all.add(0, shipyard);
    return all;
  }
}
