package arenasdk.halite;

/** A ship, as it was at the start of the turn. Its id stays the same. */
public record Ship(int id, int owner, Position position, int cargo) {}
