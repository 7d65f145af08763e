package arenasdk.catan;

/** What a frame asks for. */
public enum Prompt {
  SETUP_SETTLEMENT,
  SETUP_ROAD,
  ROLL,
  PLAY,
  DISCARD,
  ROBBER,
  FREE_ROAD,
  ANSWER,
  CONFIRM,
  OVER
}
