package arenasdk.catan;

/** A resource card. */
public enum Resource {
  WOOD,
  BRICK,
  SHEEP,
  WHEAT,
  ORE
}
