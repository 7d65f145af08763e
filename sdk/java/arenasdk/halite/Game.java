package arenasdk.halite;

import arenasdk.Client;
import arenasdk.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** One match of Halite III. */
public final class Game extends Client {
  private static final int SPAWN_KEY = -1;

  private final Constants constants = new Constants(config());
  private final List<Player> players = new ArrayList<>();
  private final Map<Integer, Order> orders = new LinkedHashMap<>();
  private final GameMap map;
  private int turn;

  /** A command, and the cell that it claims or null. */
  private record Order(String command, Position end) {}

  private Game() throws IOException {
    int bank = (int) config().number("INITIAL_ENERGY");
    while (players.size() < seatCount) {
      Words words = readWords();
      players.add(new Player(words.nextInt(), bank, position(words), List.of(), List.of()));
    }
    map = readMap();
    for (Player player : players) {
      map.putStructure(player.shipyard(), player.seat());
    }
  }

  /** Reads the map and sends the name. */
  public static Game init(String name) {
    Game game = connect();
    game.ready(name);
    return game;
  }

  /** Reads the map alone: warm up, then call ready(). Exits if the arena has hung up. */
  public static Game connect() {
    return connect(Game::new);
  }

  public Constants constants() {
    return constants;
  }

  /** From 1. */
  public int turn() {
    return turn;
  }

  /** Turns after this one. */
  public int turnsLeft() {
    return constants.maxTurns - turn;
  }

  /** By seat. */
  public List<Player> players() {
    return Collections.unmodifiableList(players);
  }

  public Player me() {
    return players.get(seat());
  }

  public GameMap map() {
    return map;
  }

  /** Whether enough enemy ships are near for the ship to mine with a bonus this turn. */
  public boolean isInspired(Ship ship) {
    int radius = constants.inspirationRadius;
    int enemies = 0;
    for (int dx = -radius; dx <= radius; dx++) {
      for (int dy = Math.abs(dx) - radius; dy <= radius - Math.abs(dx); dy++) {
        Position cell = new Position(ship.position().x() + dx, ship.position().y() + dy);
        enemies += map.hasOpponentOf(ship.owner(), cell) ? 1 : 0;
      }
    }
    return constants.inspirationEnabled && enemies >= constants.inspirationShipCount;
  }

  /** Whether the ship's cargo pays for leaving its cell. */
  public boolean canMove(Ship ship) {
    int plain = constants.moveCostRatio;
    int inspired = constants.inspiredMoveCostRatio;
    int ratio = plain != inspired && isInspired(ship) ? inspired : plain;
    return ship.cargo() >= map.halite(ship.position()) / ratio;
  }

  /** What the bank must hold for build(). */
  public int dropoffCost(Ship ship) {
    return Math.max(0, constants.dropoffCost - ship.cargo() - map.halite(ship.position()));
  }

  /** Orders a move, safe or not. A later order for a ship replaces an earlier one. */
  public void move(Ship ship, Direction direction) {
    Position end = canMove(ship) ? map.step(ship.position(), direction) : ship.position();
    order(ship, "m " + ship.id() + " " + direction.letter, end);
  }

  /** Moves one safe step toward a cell, or else stays. Returns the direction taken. */
  public Direction navigate(Ship ship, Position target) {
    for (Direction direction : map.directions(ship.position(), target)) {
      if (map.isSafe(map.step(ship.position(), direction)) && canMove(ship)) {
        move(ship, direction);
        return direction;
      }
    }
    move(ship, Direction.STILL);
    return Direction.STILL;
  }

  /** Turns the ship into a dropoff. */
  public void build(Ship ship) {
    order(ship, "c " + ship.id(), null);
  }

  /** Buys a ship. It appears on the shipyard after this turn's moves. */
  public void spawn() {
    map.claim(me().shipyard());
    orders.put(SPAWN_KEY, new Order("g", me().shipyard()));
  }

  /** Sends this turn's orders. A ship without one stays and mines. */
  public void endTurn() {
    StringJoiner line = new StringJoiner(" ");
    for (Order order : orders.values()) {
      line.add(order.command());
    }
    send(line.toString());
  }

  /** Shows text, a colour or both on a cell. Either may be empty. */
  public void note(String text, Position at, String color) {
    note(text, at.x(), at.y(), color);
  }

  @Override
  protected boolean readTurn() throws IOException {
    turn = readWords().nextInt();
    orders.clear();
    map.clearShipsAndClaims();
    for (int left = seatCount; left > 0; left--) {
      readPlayer();
    }
    for (int left = readWords().nextInt(); left > 0; left--) {
      Words words = readWords();
      map.putHalite(position(words), words.nextInt());
    }
    return true;
  }

  private void order(Ship ship, String command, Position end) {
    if (ship.owner() != seat()) {
      throw new IllegalArgumentException(ship + " is not yours");
    }
    Order earlier = orders.put(ship.id(), new Order(command, end));
    Position before = earlier == null ? ship.position() : earlier.end();
    if (before != null) {
      map.release(before);
    }
    if (end != null) {
      map.claim(end);
    }
  }

  private GameMap readMap() throws IOException {
    Words size = readWords();
    int width = size.nextInt();
    int height = size.nextInt();
    int[] halite = new int[width * height];
    for (int y = 0; y < height; y++) {
      Words row = readWords();
      for (int x = 0; x < width; x++) {
        halite[y * width + x] = row.nextInt();
      }
    }
    return new GameMap(width, height, halite, seat());
  }

  private void readPlayer() throws IOException {
    Words header = readWords();
    int owner = header.nextInt();
    List<Ship> ships = new ArrayList<>();
    for (int left = header.nextInt(); left > 0; left--) {
      Words words = readWords();
      Ship ship = new Ship(words.nextInt(), owner, position(words), words.nextInt());
      ships.add(ship);
      map.putShip(ship);
    }
    List<Position> dropoffs = new ArrayList<>();
    for (int left = header.nextInt(); left > 0; left--) {
      Words words = readWords();
      words.next();
      Position dropoff = position(words);
      dropoffs.add(dropoff);
      map.putStructure(dropoff, owner);
    }
    Position shipyard = players.get(owner).shipyard();
    players.set(owner, new Player(owner, header.nextInt(), shipyard, ships, dropoffs));
  }

  private static Position position(Words words) {
    return new Position(words.nextInt(), words.nextInt());
  }
}
