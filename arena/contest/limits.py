"""What the daemon takes, and how it says no. docs/contest.md states each figure."""

from arena.errors import UsageError

UPLOAD_BYTES = 16 << 20
UNPACKED_BYTES = 64 << 20
UPLOAD_FILES = 1000
PATH_DEPTH = 16
JSON_BYTES = 64 << 10
BODY_SECONDS = 120

BOTS_AN_ENTRANT = 5
UPLOADS_AN_ENTRANT = 200
PENDING_BUILDS_AN_ENTRANT = 3
BUILT_VERSIONS_A_BOT = 5
BUILDS_AT_ONCE = 4

QUEUE_LENGTH = 20_000
QUEUED_AN_ENTRANT = 10

REQUESTS_A_SECOND = 20.0
BURST_SECONDS = 10
OPEN_REQUESTS_A_CLIENT = 64


class Refusal(UsageError):
    """A request that is turned down, with its HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
