"""Settings of the Superset that `billing superset --serve` runs."""

import logging
import os
from pathlib import Path

SECRET_KEY = Path(os.environ["SUPERSET_HOME"], "secret_key").read_text(encoding="utf-8").strip()
TRUSTED_HOSTS = ["127.0.0.1", "localhost"]
SESSION_COOKIE_NAME = "billing_superset"  # Browsers share cookies between ports.
LOG_LEVEL = logging.ERROR
ALEMBIC_SKIP_LOG_CONFIG = True  # or it logs each of its hundreds of migrations

# Superset's own policy lets its pages fetch a tracking pixel, fonts and maps.
TALISMAN_ENABLED = True
TALISMAN_CONFIG = {
    "content_security_policy": {
        "default-src": ["'self'"],
        "base-uri": ["'self'"],
        "object-src": ["'none'"],
        "img-src": ["'self'", "blob:", "data:"],
        "worker-src": ["'self'", "blob:"],
        "style-src": ["'self'", "'unsafe-inline'"],
        "script-src": ["'self'", "'strict-dynamic'"],
    },
    "content_security_policy_nonce_in": ["script-src"],
    "force_https": False,
    "session_cookie_secure": False,
}
