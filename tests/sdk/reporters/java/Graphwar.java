import arenasdk.graphwar.Game;
import arenasdk.graphwar.Reply;
import arenasdk.graphwar.Soldier;
import java.util.Locale;

final class Graphwar {
  static void play(Game game) {
    Bot.opening(game);
    String mode = "y" + "'".repeat(game.mode().ordinal());
    game.log(Bot.words("rules", mode, game.maxJump(), game.turnLimit(),
        Bot.all(game.obstacles(), o -> Bot.words(o.x(), o.y(), o.radius(), o.height()))));
    while (game.nextTurn()) {
      game.log(Bot.words("turn", game.turn(), soldier(game.shooter()),
          "allies", Bot.all(game.allies(), Graphwar::soldier),
          "enemies", Bot.all(game.enemies(), Graphwar::soldier)));
      game.log("craters " + Bot.all(game.craters(), c -> Bot.words(c.x(), c.y(), c.radius())));
      game.log("shots " + Bot.all(game.shots(),
          s -> Bot.words(s.mine(), s.end().name().toLowerCase(Locale.ROOT), s.x(), s.y())));
      game.note("shooter", game.shooter().x(), game.shooter().y(), "");
      Reply plain = new Reply("x/2");
      game.endTurn(game.turn() % 3 == 0 ? plain : plain.jump(2.5, 0.00001).angle(-30).back());
    }
    game.log(Bot.words("end", game.ranks(), game.scores()));
  }

  private static String soldier(Soldier soldier) {
    return Bot.words(soldier.id(), soldier.x(), soldier.y());
  }
}
