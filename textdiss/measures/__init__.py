"""What a measure is, a file for each family, their names, and the engine that applies one."""
