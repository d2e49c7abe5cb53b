"""Cells, actions, approvals, decisions and their undoing. `gate` shows how to declare an action and run it."""
