"""Findings and topologies, written for people and for programs."""
