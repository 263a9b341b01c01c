"""Fitted models on disk: a kind, parameters and named arrays, with no pickle and no names of classes."""

from stylome.saving.files import FORMAT, is_model, replacing
from stylome.saving.loading import load
from stylome.saving.model import Model
from stylome.saving.state import State

__all__ = ["FORMAT", "Model", "State", "is_model", "load", "replacing"]
