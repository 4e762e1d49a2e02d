"""Runs a saved Tenon job on an Apache Spark cluster."""
