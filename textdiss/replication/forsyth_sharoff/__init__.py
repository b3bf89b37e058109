"""What Forsyth & Sharoff (2014) published, and the corpora and the score that Part II adds.

The chapters of Part II import this module as ``paper``.
"""

from textdiss.replication.forsyth_sharoff.corpora import english_texts, sampler
from textdiss.replication.forsyth_sharoff.translations import translation_first
from textdiss.replication.published import printed
from textdiss.replication.published import table as published_table

__all__ = ["english_texts", "printed", "published_table", "sampler", "translation_first"]
