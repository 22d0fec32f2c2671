"""Tests of every feature for a difference between classes."""

from .comparison import Comparison, Test, compare, false_discovery_rates

__all__ = ["Comparison", "Test", "compare", "false_discovery_rates"]
