"""What specc reports, a file a topic."""
