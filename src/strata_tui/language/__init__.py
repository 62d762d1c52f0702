"""Offline judgement of short English and French text: words, cues and repeated points."""
