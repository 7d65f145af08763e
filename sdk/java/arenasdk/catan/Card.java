package arenasdk.catan;

/** A development card. */
public enum Card {
  KNIGHT,
  YEAR_OF_PLENTY,
  MONOPOLY,
  ROAD_BUILDING,
  VICTORY_POINT
}
