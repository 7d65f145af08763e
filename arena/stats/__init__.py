"""Elo, OpenSkill, the SPRT and intervals: numbers in, numbers out."""
