package arenasdk.catan;

import arenasdk.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A reply, with the words after its kind sorted by type: {@code BANK_TRADE ORE 4 WOOD} has the
 * numbers [4] and the resources [ORE, WOOD]. The card is, in an event, the one that you bought.
 */
public record Action(
    Kind kind, List<Integer> numbers, List<Resource> resources, Optional<Card> card, String text) {

  /** Reads a line as the wire has it. */
  public static Action parse(String text) {
    Words words = new Words(text);
    Kind kind = Kind.valueOf(words.next());
    List<Integer> numbers = new ArrayList<>();
    List<Resource> resources = new ArrayList<>();
    Optional<Card> card = Optional.empty();
    while (words.hasNext()) {
      String word = words.next();
      if (word.equals("?")) {
        continue;
      }
      if (Character.isDigit(word.charAt(0))) {
        numbers.add(Integer.parseInt(word));
      } else if (kind == Kind.BUY_DEV) {
        card = Optional.of(Card.valueOf(word));
      } else {
        resources.add(Resource.valueOf(word));
      }
    }
    return new Action(kind, numbers, resources, card, text);
  }

  /** An offer to the other seats: the one reply that the legal ones do not list. */
  public static Action offer(Map<Resource, Integer> give, Map<Resource, Integer> get) {
    StringBuilder text = new StringBuilder("OFFER");
    for (Map<Resource, Integer> side : List.of(give, get)) {
      for (Resource resource : Resource.values()) {
        text.append(' ').append(side.getOrDefault(resource, 0));
      }
    }
    return parse(text.toString());
  }

  @Override
  public String toString() {
    return text;
  }
}
