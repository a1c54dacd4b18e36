"""What the site makes of ended matches: records, ratings and history."""
