package arenasdk.catan;

/** What everyone knows of a seat. Hand and cards count its resource and development cards. */
public record Seat(int points, int hand, int cards, int knights, int roadLength) {}
