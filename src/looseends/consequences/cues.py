"""The words that a scan looks for around a mention."""

from looseends.text.cues import Cues

cues = Cues("scan")
