"""Tell a page from what a site serves in its place: bot checks, logins, error pages, shells."""

from trapper.extract.walls.page import judge_page, judge_text
from trapper.extract.walls.redirects import judge_redirect

__all__ = ["judge_page", "judge_redirect", "judge_text"]
