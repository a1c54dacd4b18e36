"""The site's own name, logo, accent colour and line of welcome."""

MAX_LOGO_BYTES = 15_000_000
# The server reads these before Django is set up.
UPLOAD_PATH = "/admin/lobby/branding"
MAX_UPLOAD_BYTES = MAX_LOGO_BYTES + 100_000  # The rest of the form comes with the logo.
