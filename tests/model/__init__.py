"""A slow, plain second implementation of the core rules, and random games to try it on.

It shares no code with sim/ and was written from the rules, so keep it that way: when the two
disagree, settle it by docs/rules.md and never by copying the engine.
"""
