"""Static HTML pages that open offline."""

from sc2harness.reports.html.folder import Folder
from sc2harness.reports.html.index import index_pages
from sc2harness.reports.html.player import player_page
from sc2harness.reports.html.rendering import page_name

__all__ = ["Folder", "index_pages", "page_name", "player_page"]
