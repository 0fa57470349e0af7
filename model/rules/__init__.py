"""The tagger of src/guard/rule/tagger.c: its sentences, and how it is trained."""
