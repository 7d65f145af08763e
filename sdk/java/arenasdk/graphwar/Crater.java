package arenasdk.graphwar;

/** A hole that shots pass through. */
public record Crater(double x, double y, double radius) {}
