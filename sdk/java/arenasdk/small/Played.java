package arenasdk.small;

/** A move that was made. */
public record Played(int seat, String move) {}
