"""For each kind of result, what its template shows: `context(result)`."""
