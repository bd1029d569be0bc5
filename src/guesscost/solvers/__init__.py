"""One method a file or folder, each a `Solver`; `choice` picks among them."""
