"""The fit check: what a cluster's nodes offer, what a job's pods need, and whether the two can be matched."""
