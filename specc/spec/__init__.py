"""What the user asked for: specs and the project file."""
