package arenasdk.halite;

import arenasdk.Config;

/** The numbers that most bots need. The config has all of them, under their official names. */
public final class Constants {
  public final int maxTurns;
  public final int shipCost;
  public final int dropoffCost;
  public final int maxCargo;
  /** A ship mines its cell's halite divided by this, rounded up. */
  public final int extractRatio;
  /** Leaving a cell costs its halite divided by this, rounded down. */
  public final int moveCostRatio;

  final int inspiredMoveCostRatio;
  final boolean inspirationEnabled;
  final int inspirationRadius;
  final int inspirationShipCount;

  Constants(Config config) {
    maxTurns = (int) config.number("MAX_TURNS");
    shipCost = (int) config.number("NEW_ENTITY_ENERGY_COST");
    dropoffCost = (int) config.number("DROPOFF_COST");
    maxCargo = (int) config.number("MAX_ENERGY");
    extractRatio = (int) config.number("EXTRACT_RATIO");
    moveCostRatio = (int) config.number("MOVE_COST_RATIO");
    inspiredMoveCostRatio = (int) config.number("INSPIRED_MOVE_COST_RATIO");
    inspirationEnabled = config.flag("INSPIRATION_ENABLED");
    inspirationRadius = (int) config.number("INSPIRATION_RADIUS");
    inspirationShipCount = (int) config.number("INSPIRATION_SHIP_COUNT");
  }
}
