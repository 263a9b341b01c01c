"""From one web site to a corpus: fetch its pages, work out their template, read the articles."""
