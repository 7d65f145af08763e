package arenasdk.graphwar;

import arenasdk.Located;

/** Something at a place on the board. */
public interface Point extends Located {
  double x();

  double y();

  @Override
  default double[] coordinates() {
    return new double[] {x(), y()};
  }
}
