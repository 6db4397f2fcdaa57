"""Slack's messages, from a workspace's export or from its API."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.speech import Speech, SpeechPiece

_SPEECH = (None, "thread_broadcast", "reply_broadcast", "me_message", "file_share")
_MARKUP = re.compile(r"<(?P<sign>[@#!]?)(?P<target>[^<>|]++)(?:\|(?P<label>[^<>]*+))?>")
_ESCAPES = (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&"))


class _SlackProfile(Struct):
    real_name: str | None = None
    display_name: str | None = None
    name: str | None = None


class _SlackAccount(_SlackProfile, kw_only=True):
    id: str
    profile: _SlackProfile | None = None


class _SlackChannel(Struct):
    id: str
    name: str


class _SlackMessage(Struct):
    ts: Any
    text: str | None = None
    user: str | None = None
    user_profile: _SlackProfile | None = None
    subtype: str | None = None
    bot_id: str | None = None
    files: list[Any] | None = None
    replies: list[dict[str, Any]] | None = None
    """An export lists only their times here, but other tools put the messages of the thread."""


def is_slack(item: dict[str, Any]) -> bool:
    is_typed = item.get("type") == "message" and ("user" in item or "subtype" in item)
    return {"ts", "text"} <= item.keys() and (is_typed or "user_profile" in item)


def read_slack(items: Iterable[tuple[int, Any]], speech: Speech) -> None:
    workspace = SlackWorkspace(speech)
    workspace.read_messages(items)
    workspace.finish()


class SlackWorkspace:
    """Messages name people by id, and an id's profile may come with any message, or in the list of accounts."""

    def __init__(self, speech: Speech) -> None:
        self._speech = speech
        self._names: dict[str, str] = {}
        self._channel_ids: dict[str, str] = {}

    def read_accounts(self, items: Iterable[tuple[int, Any]]) -> None:
        for _, account in self._speech.as_structs(items, _SlackAccount, "an account of Slack"):
            self._learn(account.id, account.profile, account)

    def read_channels(self, items: Iterable[tuple[int, Any]]) -> None:
        for _, channel in self._speech.as_structs(items, _SlackChannel, "a channel of Slack"):
            self._channel_ids[channel.name] = channel.id

    def read_messages(self, items: Iterable[tuple[int, Any]], channel: str | None = None) -> None:
        speech, conversation = self._speech, channel and f"slack/{self._channel_ids.get(channel, channel)}"
        for line, message in speech.as_structs(items, _SlackMessage, "a message of Slack"):
            if message.bot_id or message.subtype == "bot_message" or message.user == "USLACKBOT":
                speech.drop(omissions.BOTS, line)
            elif message.subtype not in _SPEECH:
                speech.drop(omissions.NOTICES, line)
            else:
                if message.files:
                    speech.drop(omissions.ATTACHMENTS, line)
                self._learn(message.user, message.user_profile)
                speech.add(SpeechPiece(message.user, message.text or "", line, conversation=conversation), message.ts)
            self.read_messages(((line, reply) for reply in message.replies or () if "text" in reply), channel)

    def finish(self) -> None:
        """The API gives the newest message first, and so only the times give the order."""
        names = self._speech.name_accounts(self._names) | {id: name for name, id in self._channel_ids.items()}
        for piece in self._speech.pieces:
            piece.text = _MARKUP.sub(lambda markup: _shown(markup, names), piece.text)
            for escape, character in _ESCAPES:
                piece.text = piece.text.replace(escape, character)
        self._speech.sort_by_time()

    def _learn(self, account: str | None, *profiles: _SlackProfile | None) -> None:
        known = (name for one in profiles if one for name in (one.real_name, one.display_name, one.name))
        if account and (name := self._speech.preferred_name(known)):
            self._names.setdefault(account, name)


def _shown(markup: re.Match[str], names: Mapping[str, str]) -> str:
    """A mention or a link, in words."""
    sign, target, label = markup.groups("")
    if sign == "@":
        return "@" + names.get(target, label or target)
    if sign == "#":
        return "#" + (label or names.get(target, target))
    if sign == "!":
        return label or f"@{target}"
    return f"{label} ({target})" if label not in target else label or target
