package arenasdk.graphwar;

/** What a formula gives: y, y' or y''. */
public enum Mode {
  CURVE,
  FIRST_DERIVATIVE,
  SECOND_DERIVATIVE
}
