import arenasdk.Client;
import arenasdk.Config;
import arenasdk.FramedGame;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Logs all that the SDK read. It must report and reply as reporters/python/bot.py does. */
final class Bot {
  public static void main(String[] args) {
    if (args[0].equals("halite")) {
      Halite.play();
    } else if (args[0].equals("catan")) {
      arenasdk.catan.Game.matches("reporter", Catan::play);
    } else if (args[0].equals("small")) {
      arenasdk.small.Game.matches("reporter", Small::play);
    } else {
      arenasdk.graphwar.Game.matches("reporter", Graphwar::play);
    }
  }

  static String words(Object... parts) {
    return all(Arrays.asList(parts), part -> part);
  }

  static <T> String all(Collection<T> values, Function<T, Object> describe) {
    return values.stream()
        .map(describe)
        .map(part -> part instanceof Collection ? words(((Collection<?>) part).toArray()) : part)
        .map(part -> part == null ? "-" : part.toString())
        .collect(Collectors.joining(" "));
  }

  static void annotate(Client game) {
    System.out.println("stray");
    game.note("a \"quote\", a \\, a\nbreak and an é");
    game.note("node", 7, "red");
    game.note("", -1.5, 2, "#e69f00");
    game.metric("depth", 0.25);
  }

  static void opening(FramedGame<?, ?> game) {
    Config config = game.config();
    Function<String, Object> number = key -> config.has(key) ? config.number(key) : null;
    game.log(words("opening", game.players(), game.seat(), number.apply("seed"),
        config.section("options").number("turn_limit"), number.apply("turn_timeout"),
        number.apply("init_timeout")));
    annotate(game);
  }
}
