"""The drawing of each plot, through matplotlib's object interface. Sizes are in inches."""
