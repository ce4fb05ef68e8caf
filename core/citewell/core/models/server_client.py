"""Reaching a writer's server, and saying what went wrong on the way.

Only the address that the person gave is reached: no proxy is used, and no redirection followed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2

from citewell.core.errors import WriterError
from citewell.core.system import servers

TOO_SLOW = "took too long. Try again, or use a smaller model"
_CONNECT_SECONDS = 5.0
_QUOTED = 200  # Characters of a server's complaint.
_NEEDS_KEY = (httpx2.codes.UNAUTHORIZED, httpx2.codes.FORBIDDEN)
_MALFORMED = (httpx2.codes.BAD_REQUEST, httpx2.codes.UNPROCESSABLE_CONTENT)


class RejectedRequestError(WriterError):
    """The server found fault with the request, and may accept a plainer one."""


@dataclass(frozen=True)
class Server:
    url: str
    key_env: str | None = None  # The environment variable that holds its API key.

    @property
    def origin(self) -> str:
        return servers.origin(self.url)

    @property
    def base(self) -> str:
        """Where its OpenAI-compatible paths start. A bare address gets the usual /v1."""
        url = self.url.strip().rstrip("/")
        return f"{url}/v1" if url.lower() == self.origin else url

    def client(self, silent_seconds: float = _CONNECT_SECONDS) -> httpx2.Client:
        key = servers.api_key(self.key_env)
        with self.explaining():
            return httpx2.Client(
                base_url=self.base,
                headers={"Authorization": f"Bearer {key}"} if key else None,
                timeout=httpx2.Timeout(silent_seconds, connect=_CONNECT_SECONDS),
                trust_env=False,
            )

    def error(self, what: str, kind: type[WriterError] = WriterError) -> WriterError:
        return kind(f"The writer's server at {self.origin} {what}.")

    def require_success(self, response: httpx2.Response) -> None:
        if not response.is_success:
            said = next(response.iter_text(), "") or response.reason_phrase
            raise self.refusal(f"{response.status_code} {said}", response.status_code)

    def refusal(self, said: str, status: int | None = None) -> WriterError:
        """Words the server's complaint. Answers are saved, so it never repeats the key."""
        if key := servers.api_key(self.key_env):
            said = said.replace(key, "[the key]")
        quoted = " ".join(said.split())[:_QUOTED]
        if status in _NEEDS_KEY:
            fix = (
                f"Check the API key in {self.key_env}"
                if key
                else "If it needs an API key, put that in an environment variable, and name the "
                "variable with --writer-key-env or in the window"
            )
            return self.error(f"refused ({quoted}). {fix}")
        if any(word in said.lower() for word in ("context", "too long", "too large")):
            return self.error("found the text too long. Give its model a larger context")
        kind = RejectedRequestError if status in _MALFORMED else WriterError
        return self.error(f"refused ({quoted}). Check its address and the model's name", kind)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns a failed connection or a reply of the wrong shape into a WriterError."""
        try:
            yield
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.InvalidURL) as error:
            raise self.error("can't be reached. Start it, or check its address") from error
        except httpx2.TimeoutException as error:
            raise self.error(TOO_SLOW) from error
        except (httpx2.SSEError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise self.error(
                "didn't answer as an OpenAI-compatible one does. Check its address, which usually "
                "ends in /v1"
            ) from error
        except httpx2.HTTPError as error:
            raise self.error("broke off its reply. See that it is running") from error
