package arenasdk;

/** A cell or a point, where the viewer can show a note. */
public interface Located {
  /** Its x and y. */
  double[] coordinates();
}
