"""How genomes and networks draw themselves in Jupyter, without Qt."""
