"""A result that opens with one sentence."""

from abc import abstractmethod

from stylome.results import Result


class Headlined(Result):
    @property
    @abstractmethod
    def headline(self) -> str:
        """The answer in brief."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.headline}>"
