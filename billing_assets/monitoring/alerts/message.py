"""One alert. Its lines hold users' text, which must stay text in every channel."""

import html
import re

from pydantic import BaseModel

_MOST_LINES, _LONGEST_LINE = 10, 600
_LONGEST_CHAT_TEXT = 3500  # Slack splits a longer message, and its code block with it


class Topic(BaseModel):
    """A check, or the failure of a run."""

    title: str
    lines: list[str]
    is_severe: bool = False


class Message(BaseModel):
    workspace: str
    topics: list[Topic]
    link: str

    @property
    def subject(self) -> str:
        return _one_line(f"Billing ({self.workspace}): {', '.join(topic.title for topic in self.topics)}")

    def as_mail(self) -> str:
        return f"{self._body()}\n\nThe run: {self.link}\n"

    def as_chat(self) -> str:
        """In a code block, where neither Slack nor its likes read mentions or formatting."""
        body = self._body()
        if len(body) > _LONGEST_CHAT_TEXT:
            body = self._body(most_characters=_LONGEST_CHAT_TEXT // len(self.topics))
        subject = _escaped(self.subject).replace("@", "@\N{ZERO WIDTH SPACE}")
        return f"{subject}\n```\n{_escaped(body)}\n```\n<{self.link}|Open the run>"

    def _body(self, most_characters: int = _MOST_LINES * _LONGEST_LINE) -> str:
        return "\n\n".join(_paragraph(topic, most_characters) for topic in self.topics)


def _paragraph(topic: Topic, most_characters: int) -> str:
    shown: list[str] = []
    for line in map(_one_line, topic.lines[:_MOST_LINES]):
        if shown and sum(map(len, shown)) + len(line) > most_characters:
            break
        shown.append(line)
    if more := len(topic.lines) - len(shown):
        shown.append(f"And {more} more: see `billing status`.")
    return "\n".join([topic.title, *(f"- {line}" for line in shown)])


def _one_line(text: str) -> str:
    line = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()
    return line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "\N{HORIZONTAL ELLIPSIS}"


def _escaped(text: str) -> str:
    return html.escape(text, quote=False).replace("`", "'")
