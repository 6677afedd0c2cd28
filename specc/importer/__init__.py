"""`specc import`: guess a spec from a workload, compile it, and keep what still differs in patches."""
