"""Records of games, and the parts from which a game builds readers for its own file formats."""

from lazytree.records.journal import read_records
from lazytree.records.pgn import (
    TaggedGame,
    as_comment,
    fields_of,
    has_a_tag,
    is_ended,
    numbered,
    on_one_line,
    read_tagged,
    tags_of,
    write_tagged,
)
from lazytree.records.reading import RejectedGame, convert, read_each, write_each
from lazytree.records.record import GameRecord, Opening, record_of
from lazytree.records.score_sheets import ScoreSheets
from lazytree.records.spreadsheets import read_spreadsheet
from lazytree.records.transcripts import read_transcripts
from lazytree.storage.files import write_atomically
from lazytree.storage.text import decoded, read_lines
from lazytree.titles import is_title

__all__ = [  # noqa: RUF022
    "GameRecord", "Opening", "RejectedGame", "record_of",
    "read_records", "read_transcripts", "convert",
    "decoded", "read_lines", "is_title", "read_spreadsheet",
    "read_each", "write_each", "write_atomically",
    "ScoreSheets", "TaggedGame", "read_tagged", "write_tagged", "has_a_tag", "on_one_line",
    "tags_of", "fields_of", "is_ended", "numbered", "as_comment",
]  # fmt: skip
