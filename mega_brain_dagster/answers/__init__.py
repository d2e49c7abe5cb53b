"""Questions: the signals in them, the route that these choose, and cited answers. No model decides anything."""
