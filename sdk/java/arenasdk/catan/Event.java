package arenasdk.catan;

/** Something that happened. Its action ends with the outcome, such as the dice, if you saw one. */
public record Event(int seat, Action action) {}
