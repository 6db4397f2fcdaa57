"""The zip archives that ChatGPT, Claude, Slack, Telegram and WhatsApp hand out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from pybrain.errors import InputError
from pybrain.readers.detect import Sample
from pybrain.readers.files import File
from pybrain.readers.text import Text
from pybrain.readers.transcripts.messages import json_items, read_messages
from pybrain.readers.transcripts.slack import SlackWorkspace
from pybrain.readers.transcripts.speech import Speech
from pybrain.readers.transcripts.whatsapp import read_whatsapp
from pybrain.readers.zips import Archive, is_zip

_EXPORT = re.compile(r"conversations(?:-\d+)?\.json|result\.json")
_WHATSAPP = re.compile(r"_chat\.txt|(?!\._).*WhatsApp.*\.txt")
_SLACK_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_SLACK_ACCOUNTS = re.compile(r"users\.json")
_SLACK_CHANNELS = re.compile(r"(?:channels|groups|mpims)\.json")


def is_chat_archive(sample: Sample) -> bool:
    if not is_zip(sample.text.file):
        return False
    archive = _ChatArchive(sample.text.file)
    return any(map(archive.find, (_EXPORT, _WHATSAPP, _SLACK_CHANNELS)))


def read_chat_archive(speech: Speech) -> None:
    archive = _ChatArchive(speech.text.file)
    if exports := archive.find(_EXPORT):
        for _ in archive.visit(exports, speech):
            read_messages(speech)
    elif archive.find(_SLACK_CHANNELS):
        _read_workspace(archive, speech)
    elif len(chats := archive.find(_WHATSAPP)) == 1:
        for _ in archive.visit(chats, speech):
            read_whatsapp(speech)
    else:
        raise InputError(f"expected one chat in the archive, and found {len(chats)}; unpack it first", speech.text.name)


def _read_workspace(archive: _ChatArchive, speech: Speech) -> None:
    """Each channel is a folder with a file for each day."""
    speech.has_conversations, workspace = True, SlackWorkspace(speech)
    for _ in archive.visit(archive.find(_SLACK_ACCOUNTS), speech):
        workspace.read_accounts(json_items(speech.text, speech.findings))
    for _ in archive.visit(archive.find(_SLACK_CHANNELS), speech):
        workspace.read_channels(json_items(speech.text, speech.findings))
    for day in archive.visit(archive.find(_SLACK_DAY), speech):
        workspace.read_messages(json_items(speech.text, speech.findings), PurePosixPath(day).parent.name)
    workspace.finish()


class _ChatArchive(Archive):
    def find(self, name: re.Pattern[str]) -> list[str]:
        return sorted({path for path in self.names if name.fullmatch(path.rpartition("/")[2])})

    def visit(self, members: list[str], speech: Speech) -> Iterator[str]:
        """Make each member in turn the text that `speech` is read from, and the place that its errors name."""
        import shutil
        import tempfile

        whole, place = speech.text, speech.findings.source
        self.admit(members)
        for member in members:
            with tempfile.TemporaryFile() as copy:
                with self.unpacking(), self.open(member) as packed:
                    shutil.copyfileobj(packed, copy)
                speech.findings.source = name = f"{whole.name}/{member}"
                speech.text = Text(File(name, copy, copy.tell(), None), speech.options.encoding)
                yield member
        speech.text, speech.findings.source = whole, place
