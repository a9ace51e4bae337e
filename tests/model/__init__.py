"""A slow, plain second implementation of the rules of both formats, and random games to try it on.

It shares no code with sim/ and was written from the manual, so keep it that way: when the two
disagree, settle it by the manual and never by copying the engine.
"""
