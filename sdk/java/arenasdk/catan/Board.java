package arenasdk.catan;

import arenasdk.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The map and the pieces on it. The lists go by id, and the maps give each piece's owner. */
public record Board(
    List<Tile> tiles,
    List<Port> ports,
    Map<Integer, Integer> settlements,
    Map<Integer, Integer> cities,
    Map<Edge, Integer> roads) {

  /** A hex. The desert has no resource, and the nodes run clockwise from the top. */
  public record Tile(
      int id, Optional<Resource> resource, int number, List<Integer> cube, List<Integer> nodes) {}

  /** A harbour. A 3:1 port has no resource. */
  public record Port(int id, Optional<Resource> resource, List<Integer> nodes) {}

  static Board read(List<String> lines) {
    List<Tile> tiles = new ArrayList<>();
    List<Port> ports = new ArrayList<>();
    for (String line : lines) {
      Words words = new Words(line);
      String key = words.next();
      if (key.equals("tile")) {
        int id = words.nextInt();
        Optional<Resource> resource = resource(words.next());
        tiles.add(new Tile(id, resource, words.nextInt(), words.nextInts(3), words.nextInts(6)));
      } else if (key.equals("port")) {
        ports.add(new Port(words.nextInt(), resource(words.next()), words.nextInts(2)));
      }
    }
    return new Board(tiles, ports, new TreeMap<>(), new TreeMap<>(), new LinkedHashMap<>());
  }

  void place(int owner, Action action) {
    List<Integer> nodes = action.numbers();
    if (action.kind() == Kind.SETTLEMENT) {
      settlements.put(nodes.get(0), owner);
    } else if (action.kind() == Kind.CITY) {
      settlements.remove(nodes.get(0));
      cities.put(nodes.get(0), owner);
    } else if (action.kind() == Kind.ROAD) {
      roads.put(Edge.between(nodes.get(0), nodes.get(1)), owner);
    }
  }

  private static Optional<Resource> resource(String word) {
    boolean none = word.equals("DESERT") || word.equals("ANY");
    return none ? Optional.empty() : Optional.of(Resource.valueOf(word));
  }
}
