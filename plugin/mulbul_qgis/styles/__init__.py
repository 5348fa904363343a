"""How each output is drawn. A style goes by what a file declares, and never by its name."""
