"""The page: `document` joins a record to the markup, style and scripts beside it."""
