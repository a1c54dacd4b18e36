"""People, rooms and results: the site's models, and the code that works on them."""
