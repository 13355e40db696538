"""Static HTML pages that open offline."""

from sc2harness.reports.html.pages import PAGE_NAME, index_pages, page_name, player_page

__all__ = ["PAGE_NAME", "index_pages", "page_name", "player_page"]
