"""A teacher's own words in place of a film's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.picture_options import caption_part
from perceptron_viz.story.captions import Caption
from perceptron_viz.words.text import display_width, listed, printable

Texts = Mapping[str | int, str]
_LONGEST = 300  # characters; more would not be legible
_MS_A_LETTER, _MS_A_CHARACTER = 55, 200  # to read an alphabet, and Chinese


@dataclass(frozen=True)
class Rewording:
    sentences: Texts
    headlines: Texts
    hides_the_rest: bool

    @classmethod
    def of(cls, captions: Texts | bool, headlines: Texts | None) -> "Rewording":
        """False, or an empty text for "others", hides all the words that are not given."""
        sentences = {} if isinstance(captions, bool) else _checked("captions", captions)
        others = sentences.pop("others", None)
        if others:
            raise PerceptronVizError('The caption for "others" can only be empty, to hide them.')
        hides = captions is False or others is not None
        return cls(sentences, _checked("headlines", headlines or {}), hides)

    @property
    def steps(self) -> list[int]:
        return [part for part in (*self.sentences, *self.headlines) if isinstance(part, int)]

    def applied(self, caption: Caption) -> Caption:
        if self.hides_the_rest:
            is_counted = caption.headline is None or isinstance(caption.part, int)
            caption = replace(
                caption, headline=None if is_counted else "", sentence="", detail=None
            )
        if caption.part in self.sentences:
            caption = replace(caption, sentence=self.sentences[caption.part])
        if caption.part in self.headlines:
            caption = replace(caption, headline=self.headlines[caption.part])
        return caption

    def reading_ms(self, caption: Caption) -> int:
        """For the teacher's own words, which may be longer than the film allows for."""
        text = self.sentences.get(caption.part, "") + self.headlines.get(caption.part, "")
        return sum(_MS_A_CHARACTER if display_width(char) > 1 else _MS_A_LETTER for char in text)

    def check_used(self, captions: Iterable[Caption]) -> None:
        parts = dict.fromkeys(caption.part for caption in captions)
        for part in (part for part in (*self.sentences, *self.headlines) if part not in parts):
            if isinstance(part, int):
                raise PerceptronVizError(
                    f"This film does not stop at update {part:,}, so it cannot caption it. "
                    f"Choose the updates to tell, as in --updates {part}:{part}."
                )
            has = listed((each for each in parts if isinstance(each, str)), 20)
            raise PerceptronVizError(f"This film has no {part} to caption. It has: {has}.")


def _checked(what: str, given: object) -> dict[str | int, str]:
    if not isinstance(given, Mapping) or not all(isinstance(text, str) for text in given.values()):
        raise PerceptronVizError(f'{what} must map parts to text, as in {{"opening": "Look!"}}.')
    for part, text in given.items():
        if len(text) > _LONGEST:
            raise PerceptronVizError(f"The text for {part} is over {_LONGEST} characters long.")
    return {caption_part(part): printable(text).strip() for part, text in given.items()}
