import arenasdk.catan.Action;
import arenasdk.catan.Board;
import arenasdk.catan.Card;
import arenasdk.catan.Edge;
import arenasdk.catan.Game;
import arenasdk.catan.Resource;
import java.util.Comparator;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

final class Catan {
  static void play(Game game) {
    Bot.opening(game);
    for (Board.Tile tile : game.board().tiles()) {
      game.log(Bot.words("tile", tile.id(), tile.resource().orElse(null), tile.number(),
          tile.cube(), tile.nodes()));
    }
    for (Board.Port port : game.board().ports()) {
      game.log(Bot.words("port", port.id(), port.resource().orElse(null), port.nodes()));
    }
    while (game.nextTurn()) {
      report(game);
      Action offer = Action.offer(Map.of(Resource.WOOD, 2), Map.of(Resource.ORE, 1));
      Action listed = game.legal().get(game.turn() % game.legal().size());
      game.endTurn(game.offersLeft() > 0 && game.turn() % 2 == 0 ? offer : listed);
    }
    if (!game.ranks().isEmpty()) {
      report(game);
      game.log(Bot.words("end", game.ranks(), game.scores()));
    }
  }

  private static void report(Game game) {
    game.log(Bot.words("turn", game.turn(), game.current(), game.prompt(), game.offersLeft(),
        game.discardsLeft(), game.deckSize(), game.robber(), maybe(game.longestRoad()),
        maybe(game.largestArmy())));
    game.log(Bot.words("counts", game.hand().values(), game.cards().values(), game.bank().values(),
        game.offered().values(), game.wanted().values(), game.hand().get(Resource.WHEAT),
        game.cards().get(Card.MONOPOLY)));
    game.log("seats " + Bot.all(game.seats(),
        s -> Bot.words(s.points(), s.handSize(), s.cardCount(), s.knights(), s.roadLength())));
    Map<Edge, Integer> roads =
        new TreeMap<>(Comparator.comparing(Edge::from).thenComparing(Edge::to));
    roads.putAll(game.board().roads());
    game.log(Bot.words("settlements", owned(game.board().settlements()),
        "cities", owned(game.board().cities()), "roads",
        Bot.all(roads.keySet(), e -> Bot.words(e.from(), e.to(), roads.get(e)))));
    game.log("events " + Bot.all(game.events(), e -> Bot.words(e.seat(), describe(e.action()))));
    game.log("legal " + Bot.all(game.legal(), Catan::describe));
  }

  private static Integer maybe(OptionalInt seat) {
    return seat.isPresent() ? seat.getAsInt() : null;
  }

  private static String owned(Map<Integer, Integer> owners) {
    return Bot.all(owners.keySet(), node -> Bot.words(node, owners.get(node)));
  }

  private static String describe(Action action) {
    String card = action.card().map(Card::name).orElse("");
    return Bot.words(action.kind(), action.numbers(), action.resources(), card);
  }
}
