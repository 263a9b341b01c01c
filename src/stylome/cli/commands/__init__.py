"""One module a command. Each has an `app`, and imports its task only when it runs."""
