"""Files, tables, mail and web sites into a clean corpus."""
