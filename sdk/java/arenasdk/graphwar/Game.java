package arenasdk.graphwar;

import arenasdk.FramedGame;
import arenasdk.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** One match of Graphwar. Each side sees the board as if it fired to the right. */
public final class Game extends FramedGame<Reply, Integer> {
  private final List<Obstacle> obstacles = new ArrayList<>();
  private Mode mode;
  private double maxJump;
  private int turnLimit;
  private int turn;
  private Soldier shooter;
  private List<Soldier> allies;
  private List<Soldier> enemies;
  private List<Crater> craters;
  private List<Shot> shots;

  private Game() throws IOException {
    super("graphwar", Integer::valueOf);
    readFrame(readBlock());
  }

  /** Reads the setup and sends the name. */
  public static Game init(String name) {
    Game game = connect();
    game.ready(name);
    return game;
  }

  /** Reads the setup alone: warm up, then call ready(). Exits if the arena has hung up. */
  public static Game connect() {
    return connect(Game::new);
  }

  /** Plays one game after another, for as long as the arena keeps this process. */
  public static void matches(String name, Consumer<Game> play) {
    playMatches(Game::connect, name, play);
  }

  public Mode mode() {
    return mode;
  }

  /** The greatest height of a 3D shot; 0 where they are switched off. */
  public double maxJump() {
    return maxJump;
  }

  public int turnLimit() {
    return turnLimit;
  }

  public List<Obstacle> obstacles() {
    return obstacles;
  }

  /** From 1. */
  public int turn() {
    return turn;
  }

  public Soldier shooter() {
    return shooter;
  }

  public List<Soldier> allies() {
    return allies;
  }

  /** In firing order. */
  public List<Soldier> enemies() {
    return enemies;
  }

  public List<Crater> craters() {
    return craters;
  }

  /** The last two, oldest first. */
  public List<Shot> shots() {
    return shots;
  }

  @Override
  protected void readFrame(List<String> lines) {
    allies = new ArrayList<>();
    enemies = new ArrayList<>();
    craters = new ArrayList<>();
    shots = new ArrayList<>();
    for (String line : lines) {
      readLine(new Words(line));
    }
  }

  private void readLine(Words words) {
    String key = words.next();
    if (key.equals("rules")) {
      mode = Mode.values()[List.of("y", "y'", "y''").indexOf(words.next())];
      maxJump = words.nextDouble();
      turnLimit = words.nextInt();
    } else if (key.equals("obstacle")) {
      double x = words.nextDouble();
      obstacles.add(new Obstacle(x, words.nextDouble(), words.nextDouble(), words.nextDouble()));
    } else if (key.equals("turn")) {
      turn = words.nextInt();
    } else if (key.equals("shooter")) {
      shooter = soldier(words);
    } else if (key.equals("ally")) {
      allies.add(soldier(words));
    } else if (key.equals("enemy")) {
      enemies.add(soldier(words));
    } else if (key.equals("crater")) {
      craters.add(new Crater(words.nextDouble(), words.nextDouble(), words.nextDouble()));
    } else if (key.equals("shot")) {
      boolean mine = words.next().equals("mine");
      Shot.End end = Shot.End.valueOf(words.next().toUpperCase(Locale.ROOT));
      shots.add(new Shot(mine, end, words.nextDouble(), words.nextDouble()));
    }
  }

  private static Soldier soldier(Words words) {
    return new Soldier(words.nextInt(), words.nextDouble(), words.nextDouble());
  }
}
