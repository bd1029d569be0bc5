"""The page: `document.py` joins a record to the markup, style and scripts in `assets/`."""
