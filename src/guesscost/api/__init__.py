"""The public classes and functions: values and money in, values and money out."""
