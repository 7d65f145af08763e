package arenasdk.halite;

import arenasdk.Located;

/** A cell; x grows to the east and y to the south. The map wraps any position that it is given. */
public record Position(int x, int y) implements Located {
  @Override
  public double[] coordinates() {
    return new double[] {x, y};
  }
}
