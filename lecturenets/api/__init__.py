"""The public functions. They accept any source of a model, and join the layers."""
