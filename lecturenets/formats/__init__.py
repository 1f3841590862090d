"""Files and pgmpy objects, to and from a Model."""
