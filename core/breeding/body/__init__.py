"""What moves need to grow a part, and to change one without tearing the body."""
