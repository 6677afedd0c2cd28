"""The generated tree and its way to the cluster."""
