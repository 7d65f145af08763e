import arenasdk.graphwar.Game;
import arenasdk.graphwar.Mode;
import arenasdk.graphwar.Reply;
import arenasdk.graphwar.Soldier;
import java.util.Collections;
import java.util.Comparator;

/** A Graphwar bot that fires straight at the nearest enemy, jumping as high as it may. */
public final class Bot {
  static {
    System.setOut(System.err); // Stdout is for the arena, also before the game connects.
  }

  public static void main(String[] args) {
    Game.matches("starter", Bot::play);
  }

  private static void play(Game game) {
    while (game.nextTurn()) {
      Soldier me = game.shooter();
      Comparator<Soldier> byRange =
          Comparator.comparingDouble(enemy -> Math.hypot(enemy.x() - me.x(), enemy.y() - me.y()));
      Soldier target = Collections.min(game.enemies(), byRange);
      double dx = target.x() - me.x();
      Reply shot = straight(game.mode(), (target.y() - me.y()) / dx);
      game.endTurn(game.maxJump() > 0 ? shot.jump(game.maxJump(), dx) : shot);
    }
  }

  private static Reply straight(Mode mode, double slope) {
    if (mode == Mode.SECOND_DERIVATIVE) {
      return new Reply("0").angle(Math.toDegrees(Math.atan(slope)));
    }
    return new Reply(slope + (mode == Mode.CURVE ? "*x" : ""));
  }
}
