package arenasdk.graphwar;

/** How and where a past shot ended. */
public record Shot(boolean mine, End end, double x, double y) {
  /** An enemy or an ally is one of the side that fired. */
  public enum End {
    ENEMY,
    ALLY,
    OBSTACLE,
    EDGE,
    UNDEFINED,
    EXHAUSTED
  }
}
