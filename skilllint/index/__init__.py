"""Skills, their references and their deliveries."""
