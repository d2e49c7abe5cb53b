"""The parts that act: their contracts, the gate that they pass, and the log of what they did."""
