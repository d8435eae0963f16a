"""Describes proxies, certificates and failed connections to the user."""

import os
import re
import ssl
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


def without_credentials(url: str) -> str:
    """Removes the user, the password and the query, so that the URL can be printed."""
    return re.sub(r"^(\w+://)?.*@", r"\1", url).partition("?")[0].rstrip("/")


def proxy_for(url: str) -> str | None:
    """The printable URL of the proxy that the environment selects."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    # The HTTP client also accepts IP ranges in NO_PROXY, which urllib ignores.
    for entry in proxies.get("no", "").split(","):
        with suppress(ValueError):
            if ip_address(parts.hostname or "") in ip_network(entry.strip(), strict=False):
                return None
    return without_credentials(proxy)


def setup_failure(error: Exception) -> str:
    """Creating an HTTP client loads the certificates and parses every proxy variable, even an unused one."""
    if isinstance(error, OSError):
        variable = "SSL_CERT_FILE" if os.environ.get("SSL_CERT_FILE") else "SSL_CERT_DIR"
        return f"cannot load the certificates in {variable} ({os.environ.get(variable)}): {error.strerror or error}."
    proxies = getproxies()
    schemes = [scheme for scheme in ("all", "https", "http") if proxies.get(scheme)]
    settings = ", ".join(f"{scheme.upper()}_PROXY={without_credentials(proxies[scheme])}" for scheme in schemes)
    if isinstance(error, ImportError):
        return f"a SOCKS proxy needs the socksio package ({settings}). Install it, or use an HTTP proxy."
    # The error's own text may include the proxy's password.
    return f"a proxy URL is not valid ({settings}). Use a URL such as http://proxy.example.com:3128."


def connection_failure(error: BaseException, url: str, url_variable: str) -> str:
    causes = _causes(error)
    server = without_credentials(url)
    proxy = proxy_for(url)
    if proxy:
        server += f" through the proxy {proxy}"
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"cannot verify the certificate of {server}: {cause.verify_message}. "
                "If a private authority signed it, set SSL_CERT_FILE to that authority's certificate."
            )
    reason = next((str(cause) for cause in reversed(causes) if str(cause)), "unknown error").rstrip(".")
    advice = "Check the proxy, or add the server to NO_PROXY" if proxy else f"Check {url_variable}"
    return f"cannot reach {server}: {reason}. {advice}."


def is_connect_timeout(error: BaseException) -> bool:
    return _http_error_name(error) == "ConnectTimeout"


def is_dropped_connection(error: BaseException) -> bool:
    """Whether the server was reached and then hung up. Unlike a failure to connect, that is worth a retry."""
    return _http_error_name(error) in ("ReadError", "WriteError", "RemoteProtocolError")


def _http_error_name(error: BaseException) -> str:
    """Errors are matched by name, because the HTTP library is the SDKs' dependency and not ours."""
    return type(error.__cause__).__name__


def _causes(error: BaseException) -> list[BaseException]:
    """The chain of exceptions, outermost first."""
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    return causes
