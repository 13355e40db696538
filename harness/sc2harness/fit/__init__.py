"""How well an ability table explains one game, and which table explains it best."""
