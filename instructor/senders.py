"""Read who handed a file in, and when, from the name that a course website gave it."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePath

from instructor.storage import fingerprint

MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_(?P<rest>.*)")
# The label is the assignment's title and the username, either of which may hold underscores.
BLACKBOARD = re.compile(r"(?P<label>.+?_.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(?P<rest>.*)")
CANVAS_END = r"_((?P<attempt>\d{3,})_.*|(link|text)\.html)"
ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<number>[A-Za-z0-9]{5})" + CANVAS_END)
CANVAS = re.compile(r"(?P<name>.+?)_(?P<late>LATE_|late_)?(?P<number>\d+)" + CANVAS_END)
RECEIPT_NAME = re.compile(rb".*\((.+)\)\s*$")  # "Name: First Last (username)", in any language
PLAIN_ID = re.compile(r"[a-z0-9]+([._-][a-z0-9]+)*")
MAX_ID = 40  # characters taken from a name, which keeps paths within Windows's limit


@dataclass(frozen=True)
class Sender:
    """One student, as one file's name or one row of a roster describes them."""

    keys: tuple[str, ...]  # the most lasting first
    name: str
    proposed_id: str
    site: str = ""
    attempt: int = 0
    late: bool = False
    aside: bool = False


def slug(name: str) -> str:
    """Return a name in small letters and hyphens, which any file system accepts."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters))[:MAX_ID] or "student"


def id_from(name: str) -> str:
    """Return a username as it is, and any other name with a code, to keep José from Jose."""
    is_plain = PLAIN_ID.fullmatch(name) and len(name) <= MAX_ID
    return name if is_plain else f"{slug(name)}-{fingerprint(name)}"


def from_website(name: str) -> bool:
    """Tell whether a course website named this file or folder."""
    return any(pattern.fullmatch(name) for pattern in (MOODLE, BLACKBOARD, ANONYMOUS, CANVAS))


def identify(path: PurePath, assignment: str, usernames: dict[str, str]) -> Sender:
    """Describe the sender of a file, from its path within the downloads."""
    top = unicodedata.normalize("NFC", path.parts[0])
    if found := MOODLE.fullmatch(top):
        key, name = f"moodle:{assignment}:{found['number']}", found["name"]
        aside = found["rest"].startswith(("onlinetext", "comments"))
        return Sender((key,), name, f"{slug(name)}-{found['number']}", "Moodle", aside=aside)
    if found := BLACKBOARD.fullmatch(top):
        name, time = usernames[found["label"]], int(found["time"].replace("-", ""))
        aside = found["rest"] == ".txt"
        return Sender((f"name:{name}",), name, id_from(name), "Blackboard", time, aside=aside)
    if found := ANONYMOUS.fullmatch(top):
        name = f"anon-{found['number']}"
        return _from_canvas(found, f"anonymous:{assignment}:{found['number']}", name, id_from(name))
    if found := CANVAS.fullmatch(top):
        name, number = found["name"], found["number"]
        return _from_canvas(found, f"canvas:{number}", name, f"{slug(name)}-{number}")
    name = top if path.parent.name else PurePath(top).stem
    return Sender((f"name:{name}", f"email:{name.lower()}"), name, id_from(name))


def _from_canvas(found: re.Match[str], key: str, name: str, proposed_id: str) -> Sender:
    attempt = int(found["attempt"] or 0)
    return Sender((key,), name, proposed_id, "Canvas", attempt, bool(found["late"]), not attempt)


def blackboard_usernames(files: dict[str, bytes], known: Collection[str]) -> dict[str, str]:
    """Split each label, such as "Bases_j_smith", into the title and the username.

    A receipt settles it. Otherwise the title is the shared start that leaves most known usernames.
    """
    usernames, labels = {}, set()
    for name, content in files.items():
        if found := BLACKBOARD.fullmatch(unicodedata.normalize("NFC", name)):
            labels.add(label := found["label"])
            receipt = found["rest"] == ".txt" and RECEIPT_NAME.match(content.partition(b"\n")[0])
            if receipt and label.endswith("_" + (user := receipt[1].decode(errors="replace"))):
                usernames[label] = user
    first = min(labels, default="")
    starts = [first[: underscore.end()] for underscore in re.finditer("_", first)]
    titles = [start for start in starts if all(label.startswith(start) for label in labels)]
    if len(labels) > 1:  # on a tie, take all that they share, unless it ends like "j_"
        titles.sort(key=lambda title: (not re.search("_[a-z]_$", title), title), reverse=True)
    known = {*known, *usernames.values()}
    title = max(titles, key=lambda t: sum(label[len(t) :] in known for label in labels), default="")
    guesses = {label: label[len(title) or label.index("_") + 1 :] for label in labels}
    return guesses | usernames
