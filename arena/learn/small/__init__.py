"""Environments and datasets for every small game that gives an observation, those of OpenSpiel included."""
