"""The heads that read subagents' briefs: their cases, and their training."""
