"""Tests of every feature for a difference between classes."""

from .comparison import Comparison, DifferentialTest, differential_test, false_discovery_rates

__all__ = ["Comparison", "DifferentialTest", "differential_test", "false_discovery_rates"]
