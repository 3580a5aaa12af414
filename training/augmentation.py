"""Drawing one epoch's answers: the labelled ones, and variants whose labels follow from theirs."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from training.datasets import Label, LabeledAnswer, group_by_question

# The probability of each variant, for each case.
NOISE, JOINED, PADDED, MERGED_CONCEPTS, NO_QUESTION, COPIED_CONCEPT, OFF_TOPIC = 0.2, 0.05, 0.015, 0.25, 0.1, 0.03, 0.02
EMPTY_ANSWER = 0.04
# The probabilities that an argument of this set is used alone, and joined with two others.
KEY_POINTS, SINGLE_KEY_POINT, JOINED_KEY_POINTS = "keypoints-train", 0.8, 0.15
# An answer in these styles can be read without its question.
SELF_CONTAINED_STYLES = {"prose", "long", "on-topic", "swapped", "waffle"}
# Two answers in these styles that each lack a concept may have it together, or change each other's meaning.
UNJOINABLE_STYLES = {"partial", "fragment", "pronouns", "hedge", "keywords", "wrong-order"}
LONG_WORD = re.compile(r"[a-zà-ÿ]{6,}")


def draw_epoch(answers: Sequence[LabeledAnswer], rng: random.Random) -> Iterator[LabeledAnswer]:
    prose_by_language = defaultdict(list)
    for answer in answers:
        if answer.style in SELF_CONTAINED_STYLES:
            prose_by_language[answer.language].append(answer)
    for (source, _question), siblings in group_by_question(answers).items():
        for answer in siblings:
            if source == "cases":
                unrelated = rng.choices(prose_by_language[answer.language] or [answer], k=rng.randint(2, 7))
                texts = [other.text for other in unrelated if other.question != answer.question]
                yield from _vary_case(answer, siblings, texts, rng)
            elif source == KEY_POINTS:
                if rng.random() < SINGLE_KEY_POINT:
                    yield _cite_whole_text(answer)
                if rng.random() < JOINED_KEY_POINTS:
                    yield join_answers([_cite_whole_text(part) for part in [answer, *rng.sample(siblings, 2)]], rng)
            else:
                yield answer


def _vary_case(
    answer: LabeledAnswer, siblings: Sequence[LabeledAnswer], unrelated_texts: Sequence[str], rng: random.Random
) -> Iterator[LabeledAnswer]:
    variant = answer
    if len(answer.labels) > 1 and rng.random() < MERGED_CONCEPTS:
        variant = replace(variant, labels=(*variant.labels, *_merge_concepts(answer.labels, rng)))
    if answer.style in SELF_CONTAINED_STYLES and rng.random() < NO_QUESTION:
        variant = replace(variant, question="")
    yield replace(variant, text=add_noise(answer.text, rng)) if rng.random() < NOISE else variant

    joinable = [other for other in siblings if other.style not in UNJOINABLE_STYLES and other is not answer]
    if joinable and len(answer.labels) > 1 and answer.style not in UNJOINABLE_STYLES and rng.random() < JOINED:
        yield join_answers([answer, *rng.sample(joinable, min(len(joinable), rng.randint(1, 2)))], rng)
    absent_labels = tuple(Label(label.concept, False, False, ()) for label in answer.labels)
    unrelated = [replace(answer, text=text, labels=absent_labels) for text in unrelated_texts]
    if unrelated and answer.style not in ("fragment", "pronouns") and rng.random() < PADDED:
        yield join_answers([answer, *unrelated], rng)
    if unrelated and rng.random() < OFF_TOPIC:
        yield unrelated[0]
    concept = rng.choice(answer.labels).concept
    if rng.random() < COPIED_CONCEPT:
        yield replace(answer, text=concept, labels=(Label(concept, True, False, ((0, len(concept)),)),))
    if rng.random() < EMPTY_ANSWER:
        yield replace(answer, text=_draw_empty_answer(answer.question, concept, rng), labels=absent_labels)


def _draw_empty_answer(question: str, concept: str, rng: random.Random) -> str:
    """Return text that states nothing: the question, a few symbols, or the concept's words in random order."""
    texts = [question, "".join(rng.choices("?!.-_/*[]🙂👍xzq ", k=rng.randint(1, 8))).strip()]
    keywords = re.findall(r"\w{4,}", concept)
    # The items of a list are right in any order.
    if len(keywords) >= 4 and "," not in concept:
        texts.append(", ".join(rng.sample(keywords, len(keywords))))
    return rng.choice(texts) or "?"


def join_answers(parts: Sequence[LabeledAnswer], rng: random.Random) -> LabeledAnswer:
    """Return one answer made of `parts`, in random order, without the concepts whose label does not follow."""
    text, found = "", defaultdict(list)
    separator = "\n" if any("\n" in part.text for part in parts) or rng.random() < 0.3 else " "
    for part in rng.sample(parts, len(parts)):
        for label in part.labels:
            spans = tuple((start + len(text), end + len(text)) for start, end in label.evidence or ())
            found[label.concept].append(replace(label, evidence=spans))
        text += part.text + ("" if part.text.rstrip().endswith((".", "!", "?", "。")) else ".") + separator
    labels = []
    for concept, part_labels in found.items():
        present = any(label.present for label in part_labels)
        contradicted = any(label.contradicted for label in part_labels)
        if not (present and contradicted) and (present or len(part_labels) == len(parts)):
            evidence = tuple(span for label in part_labels for span in label.evidence or ())
            labels.append(
                Label(concept, present, None if part_labels[0].contradicted is None else contradicted, evidence)
            )
    return replace(parts[0], text=text.rstrip(), labels=tuple(labels))


def add_noise(text: str, rng: random.Random) -> str:
    """Return `text` with a hurried typist's errors. Its length stays the same, so that evidence spans still hold."""

    def transpose_letters(match: re.Match[str]) -> str:
        word, index = match[0], rng.randrange(2, len(match[0]) - 2)
        return word[:index] + word[index + 1] + word[index] + word[index + 2 :] if rng.random() < 0.25 else word

    text = LONG_WORD.sub(transpose_letters, text)
    if rng.random() < 0.5:
        text = re.sub(r"[A-Z](?=[a-z]{2})", lambda match: match[0].lower(), text)
    return re.sub(r"(?<=[a-z])[,.](?= |$)", " ", text) if rng.random() < 0.3 else text


def _merge_concepts(labels: Sequence[Label], rng: random.Random) -> list[Label]:
    """Return a label for several concepts pasted as one, unless the answer has most of them but not all."""
    chosen = [labels[index] for index in sorted(rng.sample(range(len(labels)), rng.randint(2, min(4, len(labels)))))]
    present_count = sum(label.present for label in chosen)
    if len(chosen) / 2 < present_count < len(chosen):
        return []
    concept = " ".join(label.concept.rstrip(".") + "." for label in chosen)
    evidence = tuple(span for label in chosen for span in label.evidence or ())
    return [Label(concept, present_count == len(chosen), any(label.contradicted for label in chosen), evidence)]


def _cite_whole_text(answer: LabeledAnswer) -> LabeledAnswer:
    labels = (replace(label, evidence=((0, len(answer.text)),) if label.present else ()) for label in answer.labels)
    return replace(answer, labels=tuple(labels))
