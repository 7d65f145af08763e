package arenasdk.graphwar;

/** A formula with its clauses, as in new Reply("0.3x").jump(4, 22.5). */
public record Reply(String text) {
  /** Makes it a 3D shot that peaks at a height and lands a distance along x. */
  public Reply jump(double height, double distance) {
    return new Reply(text + "; jump " + height + " " + distance);
  }

  /** Sets the firing angle, for Mode.SECOND_DERIVATIVE only. */
  public Reply angle(double degrees) {
    return new Reply(text + "; angle " + degrees);
  }

  /** Fires it to the left. */
  public Reply back() {
    return new Reply(text + "; back");
  }

  @Override
  public String toString() {
    return text;
  }
}
