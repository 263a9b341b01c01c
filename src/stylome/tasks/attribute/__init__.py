"""Attribution: which of these people wrote it, if any."""
