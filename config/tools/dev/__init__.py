"""`playhall serve --dev`. Its routes, pages and files exist only under `config.dev.settings`."""
