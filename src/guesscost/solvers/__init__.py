"""One method a file, each C kernel beside its Python twin, and `choice` to pick among them."""
