"""Differential evolution at every number of clusters, beside K-means and K-medoids."""
