package arenasdk.catan;

/** What everyone knows of a seat. Its hand is of resources, and its cards are unplayed ones. */
public record Seat(int points, int handSize, int cardCount, int knights, int roadLength) {}
