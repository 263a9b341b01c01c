"""Where Stylome keeps things on this machine. STYLOME_HOME moves them all."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """For what can be made again."""
    home = os.environ.get("STYLOME_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("stylome")


def data_folder() -> Path:
    """For installed taggers and the workbench's libraries."""
    home = os.environ.get("STYLOME_HOME")
    return Path(home, "data") if home else platformdirs.user_data_path("stylome")
