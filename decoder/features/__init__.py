"""Causal front ends: raw samples in, normalised features at 200 Hz out."""
