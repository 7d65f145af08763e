package arenasdk.graphwar;

/** A living soldier. Ids count from 0 on each side. */
public record Soldier(int id, double x, double y) {}
