"""Django's settings. Whoever runs a site changes them only through PLAYHALL_ variables."""

from datetime import timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any

import django_stubs_ext
from django.conf.locale import LANG_INFO
from django.utils.translation import to_language

from config import environment

django_stubs_ext.monkeypatch()  # This lets Django's classes take type parameters.

PLAYHALL_DATA_DIR = environment.data_folder("PLAYHALL_DATA_DIR")
PLAYHALL_GAMES = environment.names("PLAYHALL_GAMES", "arena,snake,reversi,duel")
PLAYHALL_MAX_ROOMS = environment.positive_number("PLAYHALL_MAX_ROOMS", 1000)
PLAYHALL_MAX_ROOMS_PER_USER = environment.positive_number("PLAYHALL_MAX_ROOMS_PER_USER", 10)
PLAYHALL_MAX_ROOMS_PER_ADDRESS = environment.positive_number("PLAYHALL_MAX_ROOMS_PER_ADDRESS", 250)
PLAYHALL_MAX_EVENTS_PER_USER = environment.positive_number("PLAYHALL_MAX_EVENTS_PER_USER", 10)
PLAYHALL_MAX_CHALLENGES = environment.positive_number("PLAYHALL_MAX_CHALLENGES", 20)
PLAYHALL_MAX_BOT_MATCHES = environment.positive_number("PLAYHALL_MAX_BOT_MATCHES", 100)
PLAYHALL_MAX_SOCKETS_PER_USER = environment.positive_number("PLAYHALL_MAX_SOCKETS_PER_USER", 30)
PLAYHALL_MAX_STRANGERS = environment.positive_number("PLAYHALL_MAX_STRANGERS", 10_000)
PLAYHALL_MAX_STRANGERS_PER_ADDRESS = environment.positive_number(
    "PLAYHALL_MAX_STRANGERS_PER_ADDRESS", 2500
)
PLAYHALL_MAX_SIGNUPS = environment.positive_number("PLAYHALL_MAX_SIGNUPS", 600)
PLAYHALL_MAX_WRONG_CODES = environment.positive_number("PLAYHALL_MAX_WRONG_CODES", 200)
PLAYHALL_MAX_IMPORTS_PER_USER = environment.positive_number("PLAYHALL_MAX_IMPORTS_PER_USER", 3000)
PLAYHALL_MAX_IMPORTS_PER_ADDRESS = environment.positive_number(
    "PLAYHALL_MAX_IMPORTS_PER_ADDRESS", 10_000
)
PLAYHALL_MAX_FAILED_LOGINS = environment.positive_number("PLAYHALL_MAX_FAILED_LOGINS", 10)
PLAYHALL_LOCKOUT_MINUTES = environment.positive_number("PLAYHALL_LOCKOUT_MINUTES", 10)
PLAYHALL_IDLE_MINUTES = environment.positive_number("PLAYHALL_IDLE_MINUTES", 30)
PLAYHALL_GUEST_HOURS = environment.positive_number("PLAYHALL_GUEST_HOURS", 24)
PLAYHALL_IN_CONTAINER = environment.one_of("PLAYHALL_IN_CONTAINER", ["no", "yes"]) == "yes"
PLAYHALL_PROXIES = environment.networks("PLAYHALL_PROXIES", "127.0.0.0/8,::1")
PLAYHALL_SIGNUP = environment.one_of("PLAYHALL_SIGNUP", ["open", "accounts", "closed"])
SECRET_KEY = environment.secret_key("PLAYHALL_SECRET_KEY", PLAYHALL_DATA_DIR / "secret-key")

DEBUG = False
SILENCED_SYSTEM_CHECKS = [
    "security.W003"
]  # It does not recognise a subclass of Django's CSRF check.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
PLAYHALL_URL = ""
PLAYHALL_LAN_URL = ""  # `serve` sets this when it listens on a network.
if _site := environment.site_address("PLAYHALL_URL"):
    PLAYHALL_URL = _site.geturl()
    ALLOWED_HOSTS.append(_site.netloc.removesuffix(f":{_site.port}"))
    CSRF_TRUSTED_ORIGINS = [PLAYHALL_URL]
if _site and _site.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _site.netloc
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    # These ask for HSTS on subdomains and for preloading, which would affect other people's sites.
    SILENCED_SYSTEM_CHECKS += ["security.W005", "security.W021"]

# Browsers ignore this header over plain http on a LAN, and log an error about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if PLAYHALL_URL.startswith("https:") else None

INSTALLED_APPS = [
    "config",
    "lobby",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "config.middleware.ContentSecurityPolicyMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "lobby.accounts.cookies.OwnCookieMiddleware",
    "lobby.submissions.ActOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "lobby.submissions.CsrfMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "lobby.languages.choice.AccountLanguageMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
CSRF_FAILURE_VIEW = "lobby.views.refusals.csrf_failure"
ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"

PLAYHALL_SQLITE_FILE = PLAYHALL_DATA_DIR / "playhall.sqlite3"
DATABASES = {"default": environment.database("PLAYHALL_DATABASE_URL", PLAYHALL_SQLITE_FILE)}
PLAYHALL_ON_SQLITE = not environment.text("PLAYHALL_DATABASE_URL")

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "games.net.layer.LocalChannelLayer"}}
if PLAYHALL_REDIS_URL := environment.redis_url("PLAYHALL_REDIS_URL"):
    # Pub/sub ignores Redis's database numbers, so only the prefix keeps two sites apart.
    _site_id = sha256(f"{SECRET_KEY} {DATABASES['default']['NAME']}".encode()).hexdigest()[:8]
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "games.net.redis_layer.RedisLayer",
        "CONFIG": {"hosts": [PLAYHALL_REDIS_URL], "prefix": f"playhall.{_site_id}."},
    }

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "lobby.User"
SESSION_ENGINE = "lobby.accounts.sessions"
PASSWORD_HASHERS = [
    "lobby.accounts.passwords.Argon2idHasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {
        "NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["username"], "max_similarity": 0.9},
    },
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "hall"

AUTHENTICATION_BACKENDS = ["lobby.lockout.Backend"]
AXES_FAILURE_LIMIT = PLAYHALL_MAX_FAILED_LOGINS
AXES_COOLOFF_TIME = timedelta(minutes=PLAYHALL_LOCKOUT_MINUTES)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # One pupil cannot lock out a school.
AXES_USERNAME_CALLABLE = "lobby.lockout.counted_name"
AXES_CLIENT_IP_CALLABLE = "lobby.lockout.counted_address"
AXES_LOCKOUT_CALLABLE = "lobby.lockout.locked_page"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True  # The log would keep a row for every login, for ever.
AXES_ENABLE_ADMIN = False
# Axes stores the form's fields with each failed login, except for these and "password".
AXES_SENSITIVE_PARAMETERS = [
    *("username", "next", "csrfmiddlewaretoken"),
    *("old_password", "new_password1", "new_password2"),
]

# Templates, static files and catalogues are in this package in a wheel, and beside it in a clone.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
# They are read now, so that an upgrade under a running server cannot mix two versions in a page.
_templates = {
    file.relative_to(_assets / "templates").as_posix(): file.read_text("utf-8")
    for file in (_assets / "templates").rglob("[!.]*.html")
}
_loaders = [
    ("django.template.loaders.locmem.Loader", _templates),
    "django.template.loaders.app_directories.Loader",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "OPTIONS": {
            "loaders": [("django.template.loaders.cached.Loader", _loaders)],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "lobby.accounts.logins.attend_to_login",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "lobby.game_files.GameFinder",
]
STORAGES = {"staticfiles": {"BACKEND": "lobby.static_files.storage.SnapshotStorage"}}

LANGUAGE_CODE = "en"
LOCALE_PATHS = [_assets / "locale"]
_translated = {to_language(po.parts[-3]) for po in _assets.glob("locale/*/LC_MESSAGES/django.po")}
# A browser that asks for plain "zh" gets the first that fits, so the order matters.
LANGUAGES = [
    (code, LANG_INFO.get(code, {}).get("name_local", code))
    for code in [LANGUAGE_CODE, *sorted(_translated - {LANGUAGE_CODE})]
]
FORMAT_MODULE_PATH = ["config.formats"]
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "filters": {
        "outages": {"()": "config.logs.OutageFilter"},
        "requests": {"()": "config.logs.RequestFilter"},
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["outages"]}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Visitors' mistakes are not logged, because their paths would give away private room codes.
        "django": {"handlers": [], "level": "ERROR"},
        "daphne.server": {"level": "ERROR"},  # Its warnings name paths too.
        "psycopg.pool": {"level": "ERROR"},  # It warns of every attempt to reconnect.
        "django.request": {"filters": ["requests"]},
        "django.security": {"level": "CRITICAL"},
        "axes": {"level": "ERROR"},
    },
}
