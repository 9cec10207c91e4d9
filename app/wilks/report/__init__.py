"""The report and its plots. It lays out figures that it is given, and computes no statistics."""
