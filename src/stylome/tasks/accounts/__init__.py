"""What links between accounts need around their search: activity, filters, evidence and the result."""
