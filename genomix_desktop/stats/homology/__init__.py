"""Families of homologous sequences."""
