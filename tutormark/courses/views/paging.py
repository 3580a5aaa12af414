from django.core.paginator import Page, Paginator
from django.db.models import QuerySet


class FromNearerEnd(Paginator):
    """For a long list in a total order. A database goes through every row that it skips."""

    object_list: QuerySet

    def page(self, number: int | str) -> Page:
        page = super().page(number)
        before, after = page.start_index() - 1, self.count - page.end_index()
        if before > after:
            page.object_list = list(self.object_list.reverse()[after : self.count - before])[::-1]
        return page
