"""The language that each person reads, and the catalogues that put the site into it."""
