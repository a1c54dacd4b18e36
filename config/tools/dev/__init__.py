"""The Django app behind `playhall serve --dev`. Only its own `settings` module installs it."""
