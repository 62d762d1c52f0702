"""StrataVarious: working memory, a vault shared by all projects, and `STRATA.md`."""
