package arenasdk.catan;

/** Two neighbouring nodes, the lower first. */
public record Edge(int from, int to) {
  public static Edge between(int node, int other) {
    return new Edge(Math.min(node, other), Math.max(node, other));
  }
}
