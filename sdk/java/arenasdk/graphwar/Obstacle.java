package arenasdk.graphwar;

/** An upright cylinder. */
public record Obstacle(double x, double y, double radius, double height) {}
