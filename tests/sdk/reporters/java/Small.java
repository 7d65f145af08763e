import arenasdk.small.Game;

final class Small {
  static void play(Game game) {
    if (game.config().section("options").has("title")) {
      game.note(game.config().section("options").text("title"));
    }
    Bot.opening(game);
    while (game.nextTurn()) {
      game.log("board [" + game.board().replace('\n', '|').replace(' ', '_') + "]");
      game.log("private [" + game.privateText().replace('\n', '|').replace(' ', '_') + "]");
      game.log("played " + Bot.all(game.played(), p -> Bot.words(p.seat(), "[" + p.move() + "]")));
      game.log("moves " + Bot.all(game.moves(), move -> "[" + move + "]"));
      game.log(Bot.words("observation", game.observation(), "actions", game.actions()));
      game.endTurn(game.moves().get(game.moves().size() - 1));
    }
    game.log(Bot.words("end", game.ranks(), game.scores()));
  }
}
