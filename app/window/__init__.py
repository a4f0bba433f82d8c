"""The window that holds the workspaces and wires them together."""
