"""Independent references and generators of test inputs."""
