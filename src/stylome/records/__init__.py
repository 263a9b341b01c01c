"""Case records: an analysis with its inputs, options, versions, hashes, result and report, in one zip."""

from stylome.records.running import Rerun, record, rerun

__all__ = ["Rerun", "record", "rerun"]
