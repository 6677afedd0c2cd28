"""Running a compiled job on this machine, with the real framework and no cluster."""
