package arenasdk.halite;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The wrapping map, and what stands on it. */
public final class GameMap {
  private final int width;
  private final int height;
  private final int seat;
  private final int[] halite;
  private final OptionalInt[] structureOwners;
  private Ship[] ships;
  private int[] claims;

  GameMap(int width, int height, int[] halite, int seat) {
    this.width = width;
    this.height = height;
    this.seat = seat;
    this.halite = halite;
    structureOwners = new OptionalInt[halite.length];
    Arrays.fill(structureOwners, OptionalInt.empty());
    clearShipsAndClaims();
  }

  public int width() {
    return width;
  }

  public int height() {
    return height;
  }

  public int halite(Position position) {
    return halite[index(position)];
  }

  public Optional<Ship> shipAt(Position position) {
    return Optional.ofNullable(ships[index(position)]);
  }

  /** The seat whose shipyard or dropoff is on a cell. */
  public OptionalInt structureOwner(Position position) {
    return structureOwners[index(position)];
  }

  /** Whether a ship, anyone's, is on the cell now. */
  public boolean isOccupied(Position position) {
    return ships[index(position)] != null;
  }

  /** Whether one of your ships ends this turn on the cell, given your orders so far. */
  public boolean isClaimed(Position position) {
    return claims[index(position)] > 0;
  }

  /** Whether the cell is neither claimed nor occupied by an opponent. */
  public boolean isSafe(Position position) {
    return !isClaimed(position) && !hasOpponentOf(seat, position);
  }

  /** Keeps navigate off a cell for this turn. Orders claim their cells themselves. */
  public void claim(Position position) {
    claims[index(position)]++;
  }

  /** The same cell, with x and y inside the map. */
  public Position wrap(Position position) {
    return new Position(Math.floorMod(position.x(), width), Math.floorMod(position.y(), height));
  }

  /** The cell one move away. */
  public Position step(Position position, Direction direction) {
    return wrap(new Position(position.x() + direction.dx, position.y() + direction.dy));
  }

  /** The fewest moves between two cells. */
  public int distance(Position from, Position to) {
    return Math.abs(shortest(to.x() - from.x(), width))
        + Math.abs(shortest(to.y() - from.y(), height));
  }

  /** The moves that lead closer: none, one or two, with east or west first. */
  public List<Direction> directions(Position from, Position to) {
    int dx = shortest(to.x() - from.x(), width);
    int dy = shortest(to.y() - from.y(), height);
    List<Direction> moves = new ArrayList<>(2);
    if (dx != 0) {
      moves.add(dx > 0 ? Direction.EAST : Direction.WEST);
    }
    if (dy != 0) {
      moves.add(dy > 0 ? Direction.SOUTH : Direction.NORTH);
    }
    return moves;
  }

  boolean hasOpponentOf(int owner, Position position) {
    Ship ship = ships[index(position)];
    return ship != null && ship.owner() != owner;
  }

  void release(Position position) {
    claims[index(position)]--;
  }

  void clearShipsAndClaims() {
    ships = new Ship[halite.length];
    claims = new int[halite.length];
  }

  void putHalite(Position position, int amount) {
    halite[index(position)] = amount;
  }

  void putShip(Ship ship) {
    int index = index(ship.position());
    ships[index] = ship;
    claims[index] = ship.owner() == seat ? 1 : 0;
  }

  void putStructure(Position position, int owner) {
    structureOwners[index(position)] = OptionalInt.of(owner);
  }

  private int index(Position position) {
    return Math.floorMod(position.y(), height) * width + Math.floorMod(position.x(), width);
  }

  /** The offset the short way round; forward where both ways are as long. */
  private static int shortest(int offset, int side) {
    int forward = Math.floorMod(offset, side);
    return 2 * forward <= side ? forward : forward - side;
  }
}
