package arenasdk.catan;

import arenasdk.FramedGame;
import arenasdk.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** One match of Catan, as this seat knows it. */
public final class Game extends FramedGame<Action, Integer> {
  private final Board board;
  private int turn;
  private int current;
  private Prompt prompt;
  private int offersLeft;
  private int discardsLeft;
  private Map<Resource, Integer> hand;
  private Map<Card, Integer> cards;
  private Map<Resource, Integer> bank;
  private int deckSize;
  private int robber;
  private OptionalInt longestRoad;
  private OptionalInt largestArmy;
  private Map<Resource, Integer> offered;
  private Map<Resource, Integer> wanted;
  private List<Seat> seats;
  private List<Event> events;
  private List<Action> legal;

  private Game() throws IOException {
    super("catan", Integer::valueOf);
    board = Board.read(readBlock());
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

  public Board board() {
    return board;
  }

  /** From 1. */
  public int turn() {
    return turn;
  }

  /** The seat whose turn it is. */
  public int current() {
    return current;
  }

  public Prompt prompt() {
    return prompt;
  }

  public int offersLeft() {
    return offersLeft;
  }

  public int discardsLeft() {
    return discardsLeft;
  }

  public Map<Resource, Integer> hand() {
    return hand;
  }

  public Map<Card, Integer> cards() {
    return cards;
  }

  public Map<Resource, Integer> bank() {
    return bank;
  }

  /** The number of development cards left. */
  public int deckSize() {
    return deckSize;
  }

  /** The robber's tile. */
  public int robber() {
    return robber;
  }

  public OptionalInt longestRoad() {
    return longestRoad;
  }

  public OptionalInt largestArmy() {
    return largestArmy;
  }

  /** What the current seat offers to give; all 0 with no offer open. */
  public Map<Resource, Integer> offered() {
    return offered;
  }

  public Map<Resource, Integer> wanted() {
    return wanted;
  }

  public List<Seat> seats() {
    return seats;
  }

  /** All that happened since your last frame. */
  public List<Event> events() {
    return events;
  }

  /** Where the prompt can be passed, the first does so. */
  public List<Action> legal() {
    return legal;
  }

  @Override
  protected void readFrame(List<String> lines) {
    seats = new ArrayList<>();
    events = new ArrayList<>();
    legal = new ArrayList<>();
    for (Iterator<String> rest = lines.iterator(); rest.hasNext(); ) {
      Words words = new Words(rest.next());
      String key = words.next();
      if (key.equals("events")) {
        for (int left = words.nextInt(); left > 0; left--) {
          readEvent(rest.next());
        }
      } else if (key.equals("legal")) {
        for (int left = words.nextInt(); left > 0; left--) {
          legal.add(Action.parse(rest.next()));
        }
      } else {
        readLine(key, words);
      }
    }
  }

  @Override
  protected void readEnding(List<String> lines) {
    readFrame(lines);
  }

  private void readLine(String key, Words words) {
    if (key.equals("turn")) {
      turn = words.nextInt();
      current = words.nextInt();
      prompt = Prompt.valueOf(words.next());
      offersLeft = words.nextInt();
      discardsLeft = words.nextInt();
    } else if (key.equals("hand")) {
      hand = counts(Resource.class, words);
    } else if (key.equals("cards")) {
      cards = counts(Card.class, words);
    } else if (key.equals("bank")) {
      bank = counts(Resource.class, words);
      deckSize = words.nextInt();
    } else if (key.equals("table")) {
      robber = words.nextInt();
      longestRoad = holder(words.nextInt());
      largestArmy = holder(words.nextInt());
    } else if (key.equals("offer")) {
      offered = counts(Resource.class, words);
      wanted = counts(Resource.class, words);
    } else if (key.equals("player")) {
      List<Integer> row = words.remainingInts();
      seats.add(new Seat(row.get(1), row.get(2), row.get(3), row.get(4), row.get(5)));
    }
  }

  private void readEvent(String line) {
    int owner = new Words(line).nextInt();
    Action action = Action.parse(line.substring(line.indexOf(' ') + 1));
    events.add(new Event(owner, action));
    board.place(owner, action);
  }

  private static OptionalInt holder(int seat) {
    return seat < 0 ? OptionalInt.empty() : OptionalInt.of(seat);
  }

  private static <K extends Enum<K>> Map<K, Integer> counts(Class<K> kinds, Words words) {
    Map<K, Integer> counts = new EnumMap<>(kinds);
    for (K kind : kinds.getEnumConstants()) {
      counts.put(kind, words.nextInt());
    }
    return counts;
  }
}
