"""The subscription behind scripted_model.py: its quota, its paid extra usage and its reachability.

The state is a JSON object in a file, with the fields of `Account`. It is read for each request, so
a test can change it while an agent runs.
"""

from __future__ import annotations

import json
import ssl
import subprocess
import time
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Json = dict[str, Any]

VENDOR_HOSTS = ("api.anthropic.com", "api.openai.com", "chatgpt.com")
WINDOW_SECONDS = 5 * 3600


@dataclass(frozen=True)
class Account:
    is_offline: bool = False
    # Each response to a model call ends after its first event.
    cuts_streams: bool = False
    used_percent: int = 1
    # The quota never resets by itself: every report has a reset time this far in the future.
    reset_delay_seconds: int = 3600
    # Past the limit, model calls are served and billed, where they would otherwise be rejected.
    has_extra_usage: bool = False
    # Whether the usage endpoints answer. The headers of model calls report the quota in any case.
    has_usage_endpoint: bool = True
    # Codex then also receives a second family of quota headers, and passes on only that one.
    has_second_quota: bool = False

    @classmethod
    def read(cls, path: Path) -> Account:
        return cls(**json.loads(path.read_text(encoding="utf-8"))) if path.exists() else cls()

    def write_changes(self, path: Path, changes: Json) -> Account:
        account = replace(self, **changes)
        temporary_path = path.with_suffix(".tmp")
        temporary_path.write_text(json.dumps(asdict(account)), encoding="utf-8")
        temporary_path.replace(path)
        return account

    @property
    def is_exhausted(self) -> bool:
        return self.used_percent >= 100

    @property
    def resets_at(self) -> int:
        return int(time.time()) + self.reset_delay_seconds

    def build_headers(self, was_exhausted: bool) -> dict[str, str]:
        """Return both vendors' quota headers. `was_exhausted` is the state before the call."""
        anthropic = {
            "status": "rejected" if was_exhausted else "allowed",
            "reset": self.resets_at,
            "representative-claim": "five_hour",
            "5h-utilization": self.used_percent / 100,
            "5h-reset": self.resets_at,
            "overage-status": "allowed" if self.has_extra_usage else "rejected",
            "overage-in-use": json.dumps(was_exhausted and self.has_extra_usage),
        }
        codex = {
            "primary-used-percent": self.used_percent,
            "primary-window-minutes": WINDOW_SECONDS // 60,
            "primary-reset-at": self.resets_at,
            "credits-has-credits": json.dumps(self.has_extra_usage),
            "credits-unlimited": "false",
            **({"other-primary-used-percent": 1} if self.has_second_quota else {}),
        }
        families = {"anthropic-ratelimit-unified": anthropic, "x-codex": codex}
        return {f"{prefix}-{name}": str(value) for prefix, family in families.items() for name, value in family.items()}

    def build_response(self, path: str) -> Json | None:
        """Return the body for an account endpoint, or None if `path` is not one."""
        if path.endswith("/accounts/check"):
            routing = ("workspace_backend_origin", "account_routing_override")
            return {"accounts": [{"id": "acct", **dict.fromkeys(routing, "NO_CONSTRAINT")}]}
        if path.endswith("/wham/usage") and self.has_usage_endpoint:
            window = {
                "used_percent": self.used_percent,
                "limit_window_seconds": WINDOW_SECONDS,
                "reset_after_seconds": self.reset_delay_seconds,
                "reset_at": self.resets_at,
            }
            limit = {"allowed": not self.is_exhausted, "limit_reached": self.is_exhausted}
            return {
                "plan_type": "pro",
                "rate_limit": {**limit, "primary_window": window},
                "credits": {"has_credits": self.has_extra_usage, "unlimited": False},
            }
        if path == "/api/oauth/usage" and self.has_usage_endpoint:
            reset_time = datetime.fromtimestamp(self.resets_at, UTC).isoformat()
            amounts = {"monthly_limit": 5000, "used_credits": 0, "utilization": 0}
            return {
                "five_hour": {"utilization": self.used_percent, "resets_at": reset_time},
                "extra_usage": {"is_enabled": self.has_extra_usage, **amounts},
            }
        return None


def create_tls_context(directory: Path) -> ssl.SSLContext:
    """Create `ca.pem` in `directory`, and a context with its certificate for `VENDOR_HOSTS`."""

    def create_certificate(name: str, *options: str) -> None:
        command = ["openssl", "req", "-x509", "-nodes", "-subj", f"/CN={name}", *options]
        command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
        command += ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run(command, cwd=directory, check=True, capture_output=True)

    names = ",".join(f"DNS:{host}" for host in VENDOR_HOSTS)
    create_certificate("ca")
    create_certificate(
        "server",
        *("-CA", "ca.pem", "-CAkey", "ca.key"),
        *("-addext", f"subjectAltName={names}", "-addext", "basicConstraints=CA:FALSE"),
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(directory / "server.pem", directory / "server.key")
    return context
