"""Network errors and HTTP statuses as reasons that a row can carry."""

import ssl
from http import HTTPStatus

import aiohttp
from scrapy import exceptions

from trapper.errors import RowFailure
from trapper.fetch.reply import Reply

# The host was not reached at all.
NO_CONNECTION = frozenset({"dns_error", "no_connection", "timeout", "host_unreachable"})
# Asking again at once may help. A time-out is left out: it has already cost the most.
WORTH_A_RETRY = frozenset({"dns_error", "no_connection", "connection_lost", "cut_off"})
DOWNLOAD_ERRORS = (
    exceptions.CannotResolveHostError,
    exceptions.DownloadConnectionRefusedError,
    exceptions.DownloadFailedError,
    exceptions.DownloadTimeoutError,
    exceptions.IgnoreRequest,
    exceptions.UnsupportedURLSchemeError,
    UnicodeError,  # a host name that IDNA cannot encode
)
STATUS_REASONS = {
    401: "login_wall",
    402: "login_wall",
    403: "blocked",
    404: "not_found",
    407: "proxy_error",
    410: "not_found",
    429: "rate_limited",
    451: "blocked",
    999: "blocked",
}


class CutOff(RowFailure):
    def __init__(self, reply: Reply) -> None:
        super().__init__("cut_off", "the body stopped before its end")
        self.reply = reply


def too_large(limit: int) -> RowFailure:
    return RowFailure("too_large", f"the body is larger than the limit of {limit:,} bytes")


def download_failure(error: Exception, host: str, timeout: float) -> RowFailure:
    """Proxy errors are never quoted: their text can hold the proxy's password."""
    cause = error.__cause__
    if isinstance(error, exceptions.DownloadTimeoutError):
        return RowFailure("timeout", f"{host} did not finish answering within {timeout:g} s")
    if isinstance(cause, aiohttp.ClientHttpProxyError):
        # 502 to 504 are the proxy's way of saying that it could not reach the host.
        reason = "no_connection" if cause.status in (502, 503, 504) else "proxy_error"
        return RowFailure(reason, f"the proxy answered {cause.status} when asked for {host}")
    if isinstance(cause, aiohttp.ClientProxyConnectionError):
        return RowFailure("proxy_error", "the proxy could not be reached")
    if isinstance(cause, aiohttp.ClientConnectorCertificateError):
        problem = cause.certificate_error
        why = problem.verify_message if isinstance(problem, ssl.SSLCertVerificationError) else ""
        return RowFailure("bad_certificate", f"the certificate of {host} is not trusted: {why}")
    if isinstance(cause, aiohttp.ClientSSLError):
        return RowFailure("tls_error", f"no secure connection could be made to {host}")
    if isinstance(error, exceptions.CannotResolveHostError):
        return RowFailure("dns_error", f"the name {host} could not be looked up")
    if isinstance(error, exceptions.DownloadConnectionRefusedError):
        return RowFailure("no_connection", f"could not connect to {host}")
    if isinstance(error, exceptions.UnsupportedURLSchemeError | UnicodeError):
        return RowFailure("bad_url", "this is not a valid web address")
    if isinstance(error, exceptions.IgnoreRequest):
        return RowFailure("ignored", "a downloader middleware dropped the request")
    if isinstance(cause, aiohttp.ClientResponseError):
        return RowFailure("bad_response", f"the answer of {host} is not valid HTTP")
    return RowFailure("connection_lost", f"{host} closed the connection")


def status_failure(status: int) -> RowFailure:
    reason = STATUS_REASONS.get(status, "server_error" if status >= 500 else "http_error")
    phrase = next((known.phrase for known in HTTPStatus if known == status), "")
    return RowFailure(reason, f"the server answered {status} {phrase}".strip())
