"""Project files: one zip with the pipeline, its inputs and its results. See `docs/projects.md`."""

from .format import SUFFIX, Held, Project, without_data
from .opening import load
from .saving import check_replaceable, save

__all__ = ["SUFFIX", "Held", "Project", "check_replaceable", "load", "save", "without_data"]
