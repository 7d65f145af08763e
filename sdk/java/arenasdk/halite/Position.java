package arenasdk.halite;

/** A cell; x grows to the east and y to the south. The map wraps any position that it is given. */
public record Position(int x, int y) {}
