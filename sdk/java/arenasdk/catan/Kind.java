package arenasdk.catan;

/** The first word of a reply. The last two are only found in events. */
public enum Kind {
  ROLL,
  END_TURN,
  SETTLEMENT,
  CITY,
  ROAD,
  BUY_DEV,
  KNIGHT,
  ROAD_BUILDING,
  MONOPOLY,
  YEAR_OF_PLENTY,
  DISCARD,
  ROBBER,
  BANK_TRADE,
  OFFER,
  ACCEPT,
  REJECT,
  CONFIRM,
  CANCEL,
  GAIN,
  EJECTED
}
