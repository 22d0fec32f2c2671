"""What a reviewer would ask of any clustering."""
