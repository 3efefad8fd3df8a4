"""No platform: files and folders named for their students, as nbgrader's submitted/ is."""

from datetime import UTC

from autograder.classroom.platforms.delivery import Delivery, by_file_times, fingerprint, time_in
from autograder.classroom.platforms.download import File
from autograder.classroom.records import Arrival, Receipt
from autograder.storage import harmless
from cartlib.i18n import _


def title() -> str:
    return _("files named by student")


def delivery_of(id: str, files: list[File]) -> Delivery:
    return Delivery(id, "plain", f"{harmless(id)}.html", files=files)


def arrival_of(delivery: Delivery) -> Arrival:
    stamps = (file.path for file in delivery.files if file.is_timestamp and not file.fault)
    if times := list(filter(None, map(time_in, stamps))):
        reading = max(times).replace(tzinfo=UTC).timestamp()
        return Arrival(fingerprint(delivery.files), "nbgrader", reading)
    return by_file_times(delivery)


def feedback_file(receipt: Receipt, page: str) -> tuple[str, bytes]:
    return f"{harmless(receipt.id)}.html", page.encode()
